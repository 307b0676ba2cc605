import { createCipheriv } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { mediaFile } from '@reelpipe/testkit';
import { describe, test } from 'vitest';
import { examine, firstPixels, openMedia, openScripts, openSite, run, serve } from '../harness.ts';

// 200 s and 12 MB. Each of 23 frames in a row has a grey of its own, and a tone begins every 7 s.
const PICTURE = '-f lavfi -i color=s=32x32:r=10:d=200,geq=lum=16+mod(N\\,23)*9:cb=128:cr=128';
const SOUND = '-f lavfi -i aevalsrc=sin(t*3000)*lt(mod(t\\,7)\\,0.5):s=16000:d=200';
const PADDED = '-c:v libx264 -preset veryfast -g 20 -sc_threshold 0 -b:v 480k -bufsize 480k -x264-params nal-hrd=cbr';
const HLS = '-i @long -c copy -hls_playlist_type vod -hls_time 2';
const DASH = '-i @long -map 0:v -map 0:a -c copy -seg_duration 2';
const KINDS = {
  long: ['video.mp4', `${PICTURE} ${SOUND} ${PADDED} -maxrate 480k -pix_fmt yuv420p -c:a aac -metadata genre=Talk`],
  indexfirst: ['video.mp4', '-i @long -c copy -movflags +faststart'],
  matroska: ['video.webm', '-i @long -c copy -f matroska'],
  // As YouTube serves them.
  pictureonly: ['video.mp4', '-i @long -an -c copy -movflags dash+global_sidx+frag_keyframe'],
  soundonly: ['audio.mp4', '-i @long -vn -ar 48000 -c:a pcm_s16le'],
  podcast: ['audio.mp3', '-i @long -i @poster -map 0:a -map 1 -c:v copy -ar 44100 -b:a 320k -compression_level 9'],
  longhls: ['index.m3u8', HLS],
  byterange: ['index.m3u8', `${HLS} -hls_flags single_file`],
  fmp4: ['index.m3u8', `${HLS} -hls_segment_type fmp4`],
  longdash: ['index.mpd', `${DASH} -use_timeline 0`],
  timeline: ['index.mpd', DASH],
};
const FULL_BYTES = 12e6;
const clip = { start: 103.3, end: 106.3 };

const site = await openSite(KINDS);
const { env, script } = await openScripts();
let trespasses = 0;
const forbidden = await serve(
  (req, res) => res.end(),
  createServer().on('connection', () => trespasses++),
);
const published = new Map();
const own = await serve(async (req, res) => res.end(await published.get(req.url)()));
const publish = (path, make) => published.set(path, make) && own + path;
const REELPIPE_ALLOW_HOSTS = [site.origin, own, script({})].map((link) => new URL(link).host).join();
const { discover, produce } = await openMedia(site.origin, { ...env, REELPIPE_ALLOW_HOSTS });

const fileOf = (kind) => mediaFile(kind, new Map(Object.entries(KINDS)));
const addressOf = (kind, id, name = KINDS[kind][0]) => `${site.origin}/media/${kind}/${id}/${name}`;
const linkTo = (...formats) => script({ id: 'long', title: 'Long', formats });
const plain = (kind, id = kind) => linkTo({ url: addressOf(kind, id) });
const playlist = (name, lines) =>
  linkTo({ url: publish(`/${name}.m3u8`, () => ['#EXTM3U', ...lines, '#EXT-X-ENDLIST'].join('\n')), ext: 'mp4' });
const numbers = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const piece = (id, index) => `#EXTINF:2.0000,\n${addressOf('longhls', id, `index${index}.ts`)}`;

async function cut(link, options = {}, request = {}) {
  const asked = { ...request, options: { clip, media: 'video', ...options } };
  return produce(await discover(link, asked), asked);
}

async function toneBeginsAt(path) {
  const { stderr } = await run('ffmpeg', ['-i', path, '-vn', '-af', 'silencedetect=-20dB:0.2', '-f', 'null', '-']);
  return Number(/silence_end: ([\d.]+)/.exec(stderr)[1]);
}

async function expectCut(expect, { video, path }, { start, end } = clip) {
  const [grey] = await firstPixels(path(video));
  expect(Math.round((grey * 219) / 255 / 9)).toBe(Math.round(start * 10) % 23);
  expect((await examine(path(video))).frames).toBe(Math.round((end - start) * 10));
  expect(Math.abs((await toneBeginsAt(path(video))) - (7 - (start % 7)))).toBeLessThan(0.09);
}

describe.concurrent('a clip fetches only its part, and is cut at the frame', () => {
  test.for(['long', 'indexfirst', 'matroska'])('of the file %s', async (kind, { expect }) => {
    const product = await cut(plain(kind));
    await expectCut(expect, product);
    expect(product).toMatchObject({ durationSeconds: 3, tagged: { genre: 'Talk' }, warnings: [] });
    expect(site.video(kind).bytes).toBeLessThan(FULL_BYTES / 4);
  });

  test.for(['longhls', 'byterange', 'fmp4', 'longdash', 'timeline'])('of the stream %s', async (kind, { expect }) => {
    await expectCut(expect, await cut(`/watch/${kind}/${kind}`));
    expect(site.video(kind).bytes).toBeLessThan(FULL_BYTES / 8);
  });

  test('of separate files for picture and sound', async ({ expect }) => {
    const picture = { url: addressOf('pictureonly', 'apart'), vcodec: 'avc1', acodec: 'none' };
    await expectCut(expect, await cut(linkTo(picture, { url: addressOf('soundonly', 'apart'), vcodec: 'none' })));
    expect(site.video('apart').bytes).toBeLessThan(FULL_BYTES / 2);
  });

  test('of an MP3, which keeps its cover', async ({ expect }) => {
    const { audio, path } = await cut(plain('podcast'), { media: 'audio', clip: { start: 10.3, end: 15 } });
    expect(await toneBeginsAt(path(audio))).toBeCloseTo(3.7, 1);
    expect((await examine(path(audio))).cover).toBeDefined();
    expect(site.video('podcast').bytes).toBeLessThan(3e6);
  });

  test("of a stream whose keys change, and use each piece's number", async ({ expect }) => {
    const folder = dirname(await fileOf('longhls'));
    const keyOf = (index) => Buffer.alloc(16, Math.floor(index / 10));
    const asked = [];
    const lines = numbers(0, 100).flatMap((index) => {
      publish(`/key${index}`, () => keyOf(index));
      publish(`/secret${index}.ts`, async () => {
        asked.push(index);
        const cipher = createCipheriv('aes-128-cbc', keyOf(index), Buffer.from([...Array(15).fill(0), index + 5]));
        return Buffer.concat([cipher.update(await readFile(join(folder, `index${index}.ts`))), cipher.final()]);
      });
      return [
        ...(index % 10 ? [] : [`#EXT-X-KEY:METHOD=AES-128,URI="key${index}"`]),
        '#EXTINF:2,',
        `secret${index}.ts`,
      ];
    });
    await expectCut(expect, await cut(playlist('secret', ['#EXT-X-MEDIA-SEQUENCE:5', ...lines])));
    expect(asked.length).toBeLessThan(10);
  });

  test('of a stream whose clock has restarted before it', async ({ expect }) => {
    const pieces = (to) => numbers(0, to).map((index) => piece('restarted', index));
    const link = playlist('restarted', [...pieces(10), '#EXT-X-DISCONTINUITY', ...pieces(100)]);
    await expectCut(expect, await cut(link, { clip: { start: 123.3, end: 126.3 } }));
    expect(site.video('restarted').requests).toBeLessThan(10);
  });

  test.for([
    ['long', { start: 194.3 }],
    ['longdash', { start: 194.3 }],
    ['longhls', { end: 8 }],
  ])('of %s with %o', async ([kind, open], { expect }) => {
    const id = `open-${kind}`;
    const product = await cut(kind === 'long' ? plain(kind, id) : `/watch/${kind}/${id}`, { clip: open });
    await expectCut(expect, product, { start: 0, end: 200, ...open });
    expect(site.video(id).bytes).toBeLessThan(FULL_BYTES / 4);
  });
});

describe.concurrent('a clip', () => {
  test('comes from the whole file where the host ignores ranges', async ({ expect }) => {
    site.video('whole').faults = { ranges: 'no' };
    await expectCut(expect, await cut(plain('long', 'whole')));
  });

  test('that starts past the end is refused before the source is fetched', async ({ expect }) => {
    for (const link of [plain('long', 'past'), '/watch/longhls/past'])
      await expect(cut(link, { clip: { start: 300 } })).rejects.toMatchObject({ code: 'bad_clip' });
    expect(site.video('past').bytes).toBeLessThan(FULL_BYTES / 4);
  });

  test.for([
    'longhls/lost?missing=index52.ts',
    'longhls/torn?truncated=index52.ts',
    'longdash/tornsound?truncated=chunk-stream1-00053.m4s',
    'indexfirst/ended?truncated=video.mp4&keep=0.53',
  ])('is incomplete when its own part is damaged: %s', async (link, { expect }) => {
    await expect(cut(`/watch/${link}`)).rejects.toMatchObject({ code: 'incomplete', retryable: true });
  });

  test('is whole when the damage lies elsewhere', async ({ expect }) => {
    expect((await cut('/watch/longhls/elsewhere?missing=index20.ts')).warnings).toEqual([]);
  });

  test('reaches no forbidden address through its pieces, its key or a redirect', async ({ expect }) => {
    const pieces = numbers(0, 100).map((index) => piece('guarded', index));
    site.video('moved').faults = { moved: 'video.mp4', to: forbidden };
    const links = [
      playlist('astray', pieces.with(52, `#EXTINF:2.0000,\n${forbidden}/piece.ts`)),
      playlist('keyed', [`#EXT-X-KEY:METHOD=AES-128,URI="${forbidden}/key"`, ...pieces]),
      `/watch/longdash/strayed?moved=chunk-stream0-00053.m4s&to=${forbidden}`,
      plain('long', 'moved'),
    ];
    for (const link of links) await expect(cut(link)).rejects.toMatchObject({ code: 'blocked_address' });
    expect(trespasses).toBe(0);
  });

  test('does not let ffmpeg follow a manifest that poses as a file', async ({ expect }) => {
    const lines = ['#EXTM3U', '#EXT-X-TARGETDURATION:200', '#EXTINF:200,', `${forbidden}/piece.ts`, '#EXT-X-ENDLIST'];
    const body = Buffer.from(`${lines.join('\n')}\n${'#\n'.repeat(1.5e6)}`);
    const host = await serve((req, res) => {
      const [from, to] = (/(\d+)-(\d+)/.exec(req.headers.range) ?? []).slice(1).map(Number);
      if (from === undefined) return res.end(body);
      const bytes = body.subarray(from, to + 1);
      res.writeHead(206, { 'content-range': `bytes ${from}-${from + bytes.length - 1}/${body.length}` }).end(bytes);
    });
    const allowed = { ...env, REELPIPE_ALLOW_HOSTS: `${REELPIPE_ALLOW_HOSTS},${new URL(host).host}` };
    const { download } = await openMedia(site.origin, allowed);
    const attempt = download(linkTo({ url: `${host}/video.mp4` }), { options: { clip } });
    await expect(attempt).rejects.toMatchObject({ code: 'unsupported' });
    expect(trespasses).toBe(0);
  });
});
