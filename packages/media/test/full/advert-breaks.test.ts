import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { mediaFile } from '@reelpipe/testkit';
import { describe, test } from 'vitest';
import { examine, H264, openMedia, openSite, run, serve } from '../harness.ts';

const site = await openSite();
const { download } = await openMedia(site.origin);

/** Two seconds, dark and silent but for a flash and a beep that begin together after one. */
const scene = ({ size = '96x54', fps = 25, rate = 44100, channels = 2, soundSeconds = 2, more = '' }) =>
  [
    `-f lavfi -i color=black:s=${size}:r=${fps}:d=2,drawbox=c=white:t=fill:enable=between(t\\,1\\,1.3)`,
    soundSeconds && `-f lavfi -i aevalsrc=sin(3000*t)*between(t\\,1\\,1.3):d=${soundSeconds}:s=${rate} -ac ${channels}`,
    `${H264} -g ${fps} -sc_threshold 0 -c:a aac`,
    more,
  ]
    .filter(Boolean)
    .join(' ');

const PROGRAMME = {};
const LARGER = { size: '128x128', fps: 30, rate: 48000, channels: 1, soundSeconds: 1.5 };
const ts = async (shape) => readFile(await mediaFile(['scene.ts', scene(shape)]));
const fmp4 = async (shape) =>
  dirname(await mediaFile(['index.m3u8', `${scene(shape)} -hls_segment_type fmp4 -hls_time 9`]));
const dash = async (shape) =>
  dirname(await mediaFile(['index.mpd', `${scene(shape)} -use_timeline 0 -seg_duration 9`]));

/** Serves `files`, and answers with the link to the first. */
async function publish(files) {
  const origin = await serve((req, res) => res.end(files[req.url.slice(1)]));
  return `${origin}/${Object.keys(files)[0]}`;
}

const playlist = (entries) =>
  `#EXTM3U\n#EXT-X-TARGETDURATION:2\n${entries.join('\n#EXT-X-DISCONTINUITY\n')}\n#EXT-X-ENDLIST\n`;

const plainTs = async (shapes) => publish({ 'video.ts': Buffer.concat(await Promise.all(shapes.map(ts))) });

async function hls(shapes) {
  const files = { 'index.m3u8': playlist(shapes.map((shape, n) => `#EXTINF:2,\n${n}.ts`)) };
  for (const [n, shape] of shapes.entries()) files[`${n}.ts`] = await ts(shape);
  return publish(files);
}

async function fragmentedHls(shapes) {
  const header = (shape) => `#EXT-X-MAP:URI="${shapes.indexOf(shape)}.mp4"`;
  const files = { 'index.m3u8': playlist(shapes.map((shape, n) => `${header(shape)}\n#EXTINF:2,\n${n}.m4s`)) };
  for (const [n, shape] of shapes.entries()) {
    files[`${n}.mp4`] = await readFile(join(await fmp4(shape), 'init.mp4'));
    files[`${n}.m4s`] = await readFile(join(await fmp4(shape), 'index0.m4s'));
  }
  return publish(files);
}

async function periods(shapes) {
  const period = ({ size = '96x54' }, n) => {
    const [width, height] = size.split('x');
    const set = (id, attributes) =>
      `<AdaptationSet><Representation id="${id}" bandwidth="9000" ${attributes}><SegmentTemplate duration="2" initialization="${n}-init${id}" media="${n}-${id}-$Number$"/></Representation></AdaptationSet>`;
    const picture = set(0, `mimeType="video/mp4" codecs="avc1.42c00a" width="${width}" height="${height}"`);
    return `<Period start="PT${n * 2}S">${picture}${set(1, 'mimeType="audio/mp4" codecs="mp4a.40.2"')}</Period>`;
  };
  const files = {
    'index.mpd': `<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" mediaPresentationDuration="PT${shapes.length * 2}S">${shapes.map(period).join('')}</MPD>`,
  };
  for (const [n, shape] of shapes.entries()) {
    for (const id of [0, 1]) {
      files[`${n}-init${id}`] = await readFile(join(await dash(shape), `init-stream${id}.m4s`));
      files[`${n}-${id}-1`] = await readFile(join(await dash(shape), `chunk-stream${id}-00001.m4s`));
    }
  }
  return publish(files);
}

async function framesOf(path) {
  const entries = ['-select_streams', 'V', '-show_entries', 'frame=pts_time,width,height', '-of', 'json'];
  return JSON.parse((await run('ffprobe', ['-v', 'error', ...entries, path])).stdout).frames;
}

const decoded = async (path, args) =>
  (await run('ffmpeg', ['-v', 'error', '-i', path, ...args.split(' '), '-'], { encoding: 'buffer' })).stdout;

/** When each beep begins, by counting samples as a player does. */
async function beepsOf(path) {
  const samples = await decoded(path, '-ac 1 -ar 8000 -f u8');
  const loud = [...samples.keys()].filter((index) => samples[index] > 160);
  return loud.filter((index, n) => index - (loud[n - 1] ?? -Infinity) > 800).map((index) => index / 8000);
}

async function pictureOf(path) {
  const frames = await framesOf(path);
  const light = await decoded(path, '-fps_mode passthrough -vf scale=1:1:flags=area -pix_fmt gray -f rawvideo');
  const flashes = frames.filter((frame, n) => light[n] > 80 && light[n - 1] <= 80);
  return {
    sizes: [...new Set(frames.map(({ width, height }) => `${width}x${height}`))],
    flashes: flashes.map((frame) => Number(frame.pts_time)),
    brightest: flashes.map((frame) => light[frames.indexOf(frame)]),
  };
}

const near = (expect, times) =>
  times.map((time) => expect.toSatisfy((other) => Math.abs(other - time) < 0.08, `${time}`));

describe.concurrent('a stream that changes midway', () => {
  const AROUND = [PROGRAMME, LARGER, PROGRAMME];
  const later = (shape, seconds) => ({ ...shape, more: `-output_ts_offset ${seconds}` });

  test.for([
    ['a larger, square advertisement comes first', hls, [LARGER, PROGRAMME, PROGRAMME]],
    ['its pieces are MP4', fragmentedHls, AROUND],
    ['only the clock of its MP4 pieces restarts', fragmentedHls, [PROGRAMME, PROGRAMME, PROGRAMME]],
    ['it is DASH in several periods', periods, AROUND],
    [
      'a plain file changes under a running clock',
      plainTs,
      [later(PROGRAMME, 1), later(LARGER, 3), later(PROGRAMME, 5)],
    ],
    ['only its sound changes', plainTs, [later(PROGRAMME, 1), later({ rate: 22050 }, 3), later(PROGRAMME, 5)]],
    ['picture and sound trade their ids', hls, [PROGRAMME, PROGRAMME, { ...LARGER, more: '-map 1 -map 0' }]],
    ['only its frame rate changes', hls, [PROGRAMME, { fps: 50 }, PROGRAMME]],
    [
      'the advertisement has other codecs, stream ids and a clock far ahead',
      plainTs,
      [PROGRAMME, { more: '-c:v mpeg2video -c:a ac3 -mpegts_start_pid 900 -output_ts_offset 500' }, PROGRAMME],
    ],
  ])("has the programme's size and sound in step when %s", async ([, link, shapes], { expect }) => {
    const { video, audio, path, warnings, ...product } = await download(await link(shapes));
    const { sizes, flashes } = await pictureOf(path(video));
    expect(sizes).toEqual(['96x54']);
    expect(product).toMatchObject({ width: 96, height: 54, durationSeconds: expect.closeTo(6, 0) });
    expect(flashes).toEqual([1, 3, 5].map((time) => expect.closeTo(time, 0)));
    expect(await beepsOf(path(video))).toEqual(near(expect, flashes));
    expect(await beepsOf(path(audio))).toEqual(near(expect, flashes));
    expect(warnings).toEqual([]);
  });

  test('keeps the shape of a silent advertisement between bars, even with keepCodecs', async ({ expect }) => {
    const link = await hls([PROGRAMME, { ...LARGER, soundSeconds: 0 }, PROGRAMME]);
    const { video, path } = await download(link, { options: { keepCodecs: true, media: 'video' } });
    const { sizes, flashes, brightest } = await pictureOf(path(video));
    expect(sizes).toEqual(['96x54']);
    expect(brightest[1] / brightest[0]).toBeCloseTo(54 / 96, 1);
    expect(await beepsOf(path(video))).toEqual(near(expect, [flashes[0], flashes[2]]));
  });

  test.for([
    ['in the middle', 1],
    ['first', 0],
    ['last', 2],
  ])('shows black during an advertisement without picture that comes %s', async ([, place], { expect }) => {
    const link = await hls([PROGRAMME, PROGRAMME].toSpliced(place, 0, { rate: 48000, more: '-vn' }));
    const { video, path, warnings } = await download(link);
    const { sizes, flashes } = await pictureOf(path(video));
    const beeps = await beepsOf(path(video));
    expect([sizes, warnings]).toEqual([['96x54'], []]);
    expect(beeps).toEqual([1, 3, 5].map((time) => expect.closeTo(time, 0)));
    expect(flashes).toEqual(near(expect, beeps.toSpliced(place, 1)));
  });

  test('keeps its pitch and length when it is bare MP3', async ({ expect }) => {
    const song = async (shape) =>
      readFile(await mediaFile(['scene.mp3', scene({ ...shape, more: '-vn -c:a libmp3lame' })]));
    const songs = await Promise.all([PROGRAMME, { rate: 22050, channels: 1 }, PROGRAMME].map(song));
    const { audio, path } = await download(await publish({ 'radio.mp3': Buffer.concat(songs) }));
    expect(await beepsOf(path(audio))).toEqual([1, 3, 5].map((time) => expect.closeTo(time, 0)));
    expect(await run('ffmpeg', ['-v', 'error', '-i', path(audio), '-f', 'null', '-'])).toMatchObject({ stderr: '' });
  });

  test('gives a clip from after the break', async ({ expect }) => {
    const { audio, path } = await download(await hls(AROUND), {
      options: { media: 'audio', clip: { start: 4.5, end: 6 } },
    });
    expect(await beepsOf(path(audio))).toEqual([expect.closeTo(0.55, 0.7)]);
  });

  test("is the site's /advert-break", async ({ expect }) => {
    const { video, audio, path } = await download('/advert-break/index.m3u8', { options: { maxHeight: 144 } });
    expect((await pictureOf(path(video))).sizes).toEqual(['256x144']);
    expect(await examine(path(audio))).toMatchObject({
      seconds: expect.closeTo(12, 0),
      sound: { sample_rate: '44100' },
    });
  });
});
