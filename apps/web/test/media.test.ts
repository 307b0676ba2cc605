import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { parse } from 'content-disposition';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { store } from './support/library.ts';
import { startWeb } from './support/web.ts';

const web = await startWeb();
afterAll(web.stop);

const bytes = randomBytes(2000);
const clip = await store(web, { title: 'A/B: "ç", 100%25 😀' }, { video: bytes, audio: 'sound', image: 'picture' });
const film = await store(web, {}, { video: Buffer.alloc(48 * 2 ** 20) });
const play = (headers) => web.get(clip.playUrl, { headers });

test('a file comes whole and as it is, and HEAD says the same of it', async () => {
  const headers = {
    'content-type': 'video/mp4',
    'content-length': '2000',
    'accept-ranges': 'bytes',
    'x-accel-buffering': 'no',
  };
  expect(await play({ 'accept-encoding': 'gzip' })).toMatchObject({ status: 200, headers, bytes });
  expect(await web.head(clip.playUrl)).toMatchObject({ status: 200, headers: { 'content-length': '2000' }, body: '' });
  expect(await web.get(clip.thumbnailUrl)).toMatchObject({
    headers: { 'content-type': 'image/jpeg' },
    body: 'picture',
  });
});

test.each([
  ['0-1', 0, 1],
  ['0-0', 0, 0],
  ['0-', 0, 1999],
  ['1500-99999', 1500, 1999],
  ['-10', 1990, 1999],
  ['-99999', 0, 1999],
])('bytes=%s is %i to %i', async (range, start, end) => {
  expect(await play({ range: `bytes=${range}` })).toMatchObject({
    status: 206,
    headers: { 'content-range': `bytes ${start}-${end}/2000`, 'content-length': String(end - start + 1) },
    bytes: bytes.subarray(start, end + 1),
  });
});

test.each(['2000-', '-0', '9-3'])('bytes=%s is a 416 that tells the size', async (range) => {
  expect(await play({ range: `bytes=${range}` })).toMatchObject({
    status: 416,
    headers: { 'content-range': 'bytes */2000' },
  });
});

test.each(['bytes=0-1,5-6', 'frames=0-1', 'bytes=a-b'])('%s gives the whole file', async (range) => {
  expect(await play({ range })).toMatchObject({ status: 200, bytes });
});

test('conditions hold a reply to the file that the client knows', async () => {
  const { etag, 'last-modified': modified } = (await play()).headers;
  const statusWith = async (headers) => (await play({ range: 'bytes=0-1', ...headers })).status;
  expect(await statusWith({ 'if-range': etag })).toBe(206);
  expect(await statusWith({ 'if-range': modified })).toBe(206);
  expect(await statusWith({ 'if-range': '"other"' })).toBe(200);
  expect(await statusWith({ 'if-range': `W/${etag}` })).toBe(200);
  expect(await statusWith({ 'if-match': etag })).toBe(206);
  expect(await statusWith({ 'if-match': '"other"' })).toBe(412);
  expect(await statusWith({ 'if-none-match': etag })).toBe(304);
});

test('a download is named after its title', async () => {
  const header = (await web.get(clip.audioDownloadUrl)).headers['content-disposition'];
  expect(parse(header)).toMatchObject({ type: 'attachment', parameters: { filename: "A-B - 'ç', 100%25 😀.mp3" } });
  expect(header).toContain(`filename="A-B - 'c', 100_25 _.mp3"`);
});

test('only our own objects in our own buckets are served', async () => {
  const { name } = clip.files.video;
  for (const path of [
    `.minio.sys/stream/${name}`,
    `audio/stream/${name}`,
    `audio/stream/..%2Fvideo%2F${name}`,
    'video/download/a.mp4',
  ])
    expect(await web.get(`/api/media/${path}`)).toMatchObject({ status: 404, body: { code: 'not_found' } });
});

function watchReads() {
  const read = vi.spyOn(web.storage, 'read');
  onTestFinished(() => read.mockRestore());
  return read;
}

test.each([film.playUrl, `/api/archive?ids=${film.id}`])(
  'a viewer who hangs up closes the read from the store (%#)',
  async (path) => {
    const read = watchReads();
    const [response] = await once(get(web.origin + path), 'response');
    await expect.poll(() => read.mock.settledResults[0]?.value?.isPaused()).toBe(true);
    const source = read.mock.settledResults[0].value;
    const { socket } = source;
    response.destroy();
    await expect.poll(() => socket.destroyed).toBe(true);
    expect(source.complete).toBe(false);
    expect(web.logs.filter(({ level }) => level !== 'info')).toEqual([]);
  },
);

test('so does one who hangs up before the store has answered', async () => {
  const realRead = web.storage.read.bind(web.storage);
  const request = get(web.origin + film.playUrl).on('error', () => undefined);
  const read = watchReads().mockImplementation(async (...args) => {
    await new Promise((resolve) => request.destroy().once('close', resolve));
    return realRead(...args);
  });
  await expect.poll(() => read.mock.settledResults[0]?.value?.destroyed).toBe(true);
});
