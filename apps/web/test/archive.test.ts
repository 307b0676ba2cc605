import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import yauzl from 'yauzl';
import { store } from './support/library.ts';
import { startWeb } from './support/web.ts';

const web = await startWeb();
afterAll(web.stop);

async function unzip({ bytes }) {
  const zip = await promisify(yauzl.fromBuffer)(bytes, { lazyEntries: true });
  const files = {};
  for (let left = zip.entryCount; left > 0; left--) {
    const entry = await new Promise((resolve) => zip.once('entry', resolve).readEntry());
    files[entry.fileName] = await text(await promisify(zip.openReadStream).call(zip, entry));
  }
  return files;
}

const one = await store(web, { title: '../Ação' }, { video: 'v1', audio: 'a1', image: 'i1' });
const namesake = await store(web, { title: 'AÇÃO' }, { audio: 'a2' });
const unfinished = await store(web, { state: 'downloading', finishedAt: null });
const list = await store(web, { kind: 'playlist', title: 'My: list', state: 'downloading' });
const entry = await store(web, { title: 'Entry', playlist: list.id, rank: 1 }, { video: 'v3' });
const ids = [one, namesake, unfinished, list, entry, one].map(({ id }) => id).join();

test('an archive holds each finished file once, under a name of its own, with playlists as folders', async () => {
  const reply = await web.get(`/api/archive?ids=${ids}`);
  expect(await unzip(reply)).toEqual({
    'Ação.mp4': 'v1',
    'Ação.mp3': 'a1',
    'AÇÃO (2).mp3': 'a2',
    'My - list/Entry.mp4': 'v3',
  });
  expect((await web.head(`/api/archive?ids=${ids}`)).headers['content-length']).toBe(String(reply.bytes.length));
});

test("the page's form takes more ids than an address could", async () => {
  const form = new URLSearchParams({ ids: `${ids}${`,${'f'.repeat(20)}`.repeat(10_000)}`, media: 'audio' });
  const headers = { 'content-type': 'application/x-www-form-urlencoded', origin: web.origin };
  expect(await unzip(await web.post('/api/archive', { text: form.toString(), headers }))).toEqual({
    'Ação.mp3': 'a1',
    'AÇÃO (2).mp3': 'a2',
  });
});

test('with nothing to save it says so', async () => {
  expect(await web.get(`/api/archive?ids=${namesake.id}&media=video`)).toMatchObject({
    status: 404,
    body: { code: 'not_found' },
  });
});

test('a file that has gone cuts the archive short, so that it cannot pass for whole', async () => {
  const gone = await store(web, {}, { video: 'v' });
  await web.storage.remove('video', gone.files.video.name);
  await expect(web.get(`/api/archive?ids=${one.id},${gone.id}`)).rejects.toMatchObject({ code: 'ECONNRESET' });
});
