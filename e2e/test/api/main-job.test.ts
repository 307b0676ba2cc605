import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { downloadSchema } from '@reelpipe/contracts';
import { mediaFile } from '@reelpipe/testkit';
import { expect, test } from 'vitest';
import { api, ownSite, stack } from './use-stack.ts';

test.each([
  ['short', 360, 12],
  ['shorthls', 360, 12],
  ['shortdash', 360, 12],
  ['webm', 90, 3],
])('%s ends as an MP4 with every frame and an MP3 of full length', async (kind, frames, seconds) => {
  const site = await ownSite();
  const download = await api.complete(`${site.origin}/watch/${kind}/a?title=Olá&description=Two%0Alines`);
  expect(downloadSchema.strict().parse(download)).toMatchObject({
    state: 'finished',
    title: 'Olá',
    description: 'Two\nlines',
    uploader: 'Test channel',
    durationSeconds: expect.closeTo(seconds, 0),
    warnings: [],
    error: null,
  });

  const [mp4, mp3, poster] = await Promise.all(
    [download.playUrl, download.audioDownloadUrl, download.thumbnailUrl].map(api.probe),
  );
  expect(mp4).toMatchObject({
    frames,
    video: { codec_name: 'h264', pix_fmt: 'yuv420p' },
    audio: { codec_name: 'aac' },
  });
  expect(mp3).toMatchObject({
    seconds: expect.closeTo(seconds, 0),
    audio: { codec_name: 'mp3' },
    video: { disposition: { attached_pic: 1 } },
    tags: { title: 'Olá', artist: 'Test channel' },
  });
  expect(poster.video.codec_name).toBe('mjpeg');
  await expect.poll(() => api.scratchOf(download.id)).toEqual([]);
});

test('the page is read once and the source fetched once', async () => {
  const site = await ownSite();
  await api.complete(`${site.origin}/watch/shorthls/a`);
  expect(site.video('a').pageReads).toBe(1);
  expect(site.video('a').bytes / (await stat(await mediaFile('short'))).size).toBeCloseTo(1, 0);
});

test('each kind of source and choice gives its own files', async () => {
  const { origin } = await ownSite();
  const [silent, song, noPoster, opus, videoOnly] = await Promise.all([
    api.complete(`${origin}/watch/silent/a`),
    api.complete(`${origin}/watch/song/b`),
    api.complete(`${origin}/watch/tiny/c?poster=missing.jpg`),
    api.complete(`${origin}/watch/tiny/d`, { media: 'audio', audioFormat: 'opus' }),
    api.complete(`${origin}/watch/tiny/d`, { media: 'video', maxHeight: 144, clip: { start: 1, end: 2 } }),
  ]);
  expect(silent).toMatchObject({ state: 'finished', audioDownloadUrl: null, warnings: [{ code: 'no_audio' }] });
  expect(song).toMatchObject({ state: 'finished', videoDownloadUrl: null, playUrl: expect.stringMatching(/\.mp3$/) });
  expect((await api.probe(noPoster.thumbnailUrl)).video).toMatchObject({ codec_name: 'mjpeg', width: 320 });
  expect((await api.probe(opus.playUrl)).audio.codec_name).toBe('opus');
  expect(await api.probe(videoOnly.playUrl)).toMatchObject({ frames: 30, video: { height: 144 } });
  expect([opus.videoDownloadUrl, videoOnly.audioDownloadUrl]).toEqual([null, null]);
});

test.each([['A/B: "c", 100%'], ['😀'.repeat(300)], ['--exec %(id)s $(true) <b>']])(
  'an odd title is kept whole (%#)',
  async (title) => {
    const { origin } = await ownSite();
    const download = await api.complete(`${origin}/watch/tiny/a?title=${encodeURIComponent(title)}`);
    expect(download).toMatchObject({ state: 'finished', title });
    expect((await api.probe(download.audioDownloadUrl)).tags.title).toBe(title);
  },
);

test('one video under many links is one record, and two videos with one title are two', async () => {
  const site = await ownSite();
  const link = `${site.origin}/watch/shorthls/a?title=Same`;
  const [id, tracked, other] = await api.addAll([
    link,
    `${link}&utm_source=mail#top`,
    `${site.origin}/watch/tiny/b?title=Same`,
  ]);
  expect(tracked).toBe(id);
  expect(await Promise.all([id, other].map(api.ended))).toMatchObject([{ id }, { id: other }]);
  const { bytes } = site.video('a');

  expect(await api.complete(`${site.origin}/redirect?to=${encodeURIComponent(link)}`)).toMatchObject({ id });
  expect((await api.get(`downloads?q=${site.origin}/`)).total).toBe(2);
  // Reading the second link fetches the manifest, and no piece.
  expect(site.video('a').bytes / bytes).toBeCloseTo(1, 2);
});

test("a worker's log is JSON that names the download and no secret", async () => {
  const { id } = await api.complete(`${(await ownSite()).origin}/watch/tiny/a`);
  const logs = () => Promise.all([1, 2].map((n) => readFile(join(stack.home, 'logs', `worker-${n}.log`), 'utf8')));
  const text = await api.until(
    async () => (await logs()).join(''),
    (all) => all.includes(id),
  );
  expect(
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toContainEqual(expect.objectContaining({ downloadId: id }));
  for (const secret of [new URL(stack.env.REELPIPE_AMQP_URL).password, stack.env.REELPIPE_S3_SECRET_KEY])
    expect(text).not.toContain(secret);
});
