import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { factsOf } from '@reelpipe/contracts';
import { mediaFile } from '@reelpipe/testkit';
import { expect, test } from 'vitest';
import { ArrivingFile } from '../src/source/arriving.ts';
import { rangedFileOf } from '../src/source/track.ts';
import { examine, H264, openMedia, run, serve, soundHash, tempFolder } from './harness.ts';

const MIB = 1024 * 1024;

test("a stream's audio file is begun before its last piece arrives", async () => {
  const input = '-f lavfi -i color=s=32x32:r=1:d=70 -f lavfi -i anoisesrc=d=70:r=16000';
  const pieces = dirname(await mediaFile(['index.m3u8', `${input} ${H264} -g 35 -hls_time 35 -hls_playlist_type vod`]));
  const { promise: released, resolve: release } = Promise.withResolvers();
  const origin = await serve(async (req, res) => {
    const body = await readFile(join(pieces, req.url));
    if (req.url === '/index1.ts') await released;
    res.end(body);
  });
  const [{ download }, folder] = [await openMedia(origin), await tempFolder()];
  const product = download('/index.m3u8', { folder, facts: factsOf({ description: 'Notes' }) });
  await expect.poll(() => existsSync(join(folder, 'head-start.mp3'))).toBe(true);
  release();

  const { audio, path } = await product;
  const made = await examine(path(audio));
  expect(made).toMatchObject({
    seconds: expect.closeTo(70, 0),
    tags: { title: 'index', comment: 'Notes' },
    cover: { width: 32 },
  });
});

/** Serves a video whose page says that it lasts a minute, and withholds its third mebibyte until `released`. */
async function serveWithheld(video, released) {
  const page = { '@context': 'https://schema.org', '@type': 'VideoObject', name: 'Talk', duration: 'PT60S' };
  let looks = 0;
  const origin = await serve(async (req, res) => {
    if (req.url === '/page') {
      const json = JSON.stringify({ ...page, contentUrl: `${origin}/video.mp4` });
      return res.setHeader('content-type', 'text/html').end(`<script type="application/ld+json">${json}</script>`);
    }
    const [, from, to] = /(\d+)-(\d*)/.exec(req.headers.range) ?? [];
    const [start, end] = [Number(from ?? 0), Number(to || video.length - 1) + 1];
    res.writeHead(from ? 206 : 200, {
      'content-type': 'video/mp4',
      'content-length': end - start,
      ...(from && { 'content-range': `bytes ${start}-${end - 1}/${video.length}` }),
    });
    const pause = looks++ > 0 && start < 3 * MIB ? Math.min(end, Math.max(start, 2 * MIB)) : end;
    res.write(video.subarray(start, pause));
    if (pause < end) await released;
    res.end(video.subarray(pause, end));
  });
  return origin;
}

test.for(['-movflags +faststart', '-movflags -faststart'])(
  "a plain file's audio file is begun while it has a hole, and is the same as one made afterwards: %s",
  async (index) => {
    const input = '-f lavfi -i color=s=128x128:r=3:d=60,noise=alls=100:allf=t -f lavfi -i anoisesrc=d=60:r=16000';
    const path = await mediaFile(['video.mp4', `${input} ${H264} -qp 1 ${index}`]);
    const { promise: released, resolve: release } = Promise.withResolvers();
    const { download } = await openMedia(await serveWithheld(await readFile(path), released));
    const folder = await tempFolder();
    const made = download('/page', { folder, options: { media: 'audio' } });
    await expect.poll(() => existsSync(join(folder, 'head-start.mp3'))).toBe(true);
    release();

    const product = await made;
    const direct = join(folder, 'direct.mp3');
    await run('ffmpeg', ['-i', path, '-q:a', '2', direct]);
    expect(await soundHash(join(folder, 'head-start.mp3'))).toBe(await soundHash(direct));
    expect(await soundHash(product.path(product.audio))).toBe(await soundHash(direct));
  },
);

test.for([
  ['the bytes that were read', true, (part) => part],
  ['other bytes', false, (part) => writeFile(part, 'changed', { flag: 'r+' }).then(() => part)],
  ['another file', false, (part) => writeFile(`${part}2`, Buffer.alloc(MIB, 1)).then(() => `${part}2`)],
])('a fetch that ends with %s was read right: %s', async ([, isRight, end]) => {
  const path = join(await tempFolder(), 'source');
  const part = `${rangedFileOf(path)}.part`;
  await writeFile(part, Buffer.alloc(MIB, 1));
  const { signal } = new AbortController();
  await using file = await ArrivingFile.open(path, 0, { fetched: signal, signal });
  expect(await file.read(0)).toHaveLength(MIB);
  await rename(await end(part), path);
  expect(await file.wasReadRight()).toBe(isRight);
});
