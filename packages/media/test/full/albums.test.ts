import { startYouTube } from '@reelpipe/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { albumOfWhole, cutsOf } from '../../src/output/tracks.ts';
import { examine, H264, openMedia, openSite, run } from '../harness.ts';

const TONES = 'aevalsrc=sin(2*PI*t*(300+300*floor(t))):d=3:s=48000';
const site = await openSite({
  // Each second has a higher tone.
  tones: ['audio.flac', `-f lavfi -i ${TONES} -sample_fmt s32 -frame_size 1000 -metadata date=1998-05-02`],
  outlasting: ['video.mp4', `-f lavfi -i testsrc2=s=64x36:r=10:d=3 -f lavfi -i sine=d=1.5 ${H264} -c:a aac`],
});
const { download, discover } = await openMedia(site.origin);

const link = (kind, chapters, more = {}) =>
  `/watch/${kind}/a?${new URLSearchParams({ title: 'Live', ...(chapters && { chapters }), ...more })}`;
const split = (address, options) => download(address, { options: { splitChapters: true, ...options } });
const lowerKeys = (tags) =>
  Object.fromEntries(Object.entries(tags).map(([name, value]) => [name.toLowerCase(), value]));

async function decoded(path, args = '-f s32le') {
  const all = ['-v', 'error', '-i', path, '-map', '0:a', ...args.split(' '), '-'];
  return (await run('ffmpeg', all, { encoding: 'buffer', maxBuffer: 1e8 })).stdout;
}

/** The mean pitch, to the nearest 100 Hz. A copied MP3's first frames are silent. */
async function pitchOf(path) {
  const samples = new Int8Array(await decoded(path, '-ss 0.15 -ar 48000 -f s8'));
  const rises = samples.filter((sample, index) => sample >= 0 && samples[index - 1] < 0).length;
  return Math.round((rises / samples.length) * 480) * 100;
}

test.each(['mp3', 'm4a', 'opus', 'flac'])('each chapter is a tagged %s track with a square cover', async (format) => {
  const made = await split(link('tones', '0:AC/DC,1:Again,2:Again'), { audioFormat: format });
  expect(made).toMatchObject({ warnings: [], album: { album: 'Live', albumArtist: 'Test channel', year: 1998 } });
  expect(made.tracks.map(({ cut }) => cut.title)).toEqual(['AC/DC', 'Again', 'Again']);
  for (const { file, cut } of made.tracks) {
    const { tags, cover, seconds, chapters } = await examine(made.path(file));
    expect(lowerKeys(tags)).toMatchObject({
      ...{ title: cut.title, track: `${cut.number}/3`, date: '1998' },
      ...{ album: 'Live', artist: 'Test channel', album_artist: 'Test channel' },
    });
    expect([cover.width, cover.height, chapters]).toEqual([720, 720, []]);
    expect(Math.abs(seconds - 1)).toBeLessThan(0.08);
    expect(await pitchOf(made.path(file))).toBe(cut.number * 300);
  }
});

test('FLAC is copied from FLAC, and its tracks join up to the very same samples', async () => {
  const made = await split(link('tones', '0:a,1:b'), { audioFormat: 'flac' });
  const source = `${site.origin}/media/tones/a/audio.flac`;
  const packets = async (path) => String(await decoded(path, '-c copy -f md5'));
  expect(await packets(made.path(made.audio))).toBe(await packets(source));
  const parts = await Promise.all(made.tracks.map(({ file }) => decoded(made.path(file))));
  expect(Buffer.concat(parts).equals(await decoded(source))).toBe(true);
});

test("a clip's tracks are its own chapters, and lossy sound becomes 16-bit FLAC", async () => {
  const options = { media: 'video', audioFormat: 'flac', clip: { start: 1.5, end: 2.75 } };
  const made = await split(link('tiny', '0:a,1:b,2:c'), options);
  expect(made).toMatchObject({ video: 'video.mp4', audio: null, poster: null });
  expect(made.tracks.map(({ cut }) => cut)).toEqual([
    { number: 1, title: 'b', startSeconds: 0 },
    { number: 2, title: 'c', startSeconds: 0.5 },
  ]);
  const { seconds, sound } = await examine(made.path(made.tracks[1].file));
  expect([seconds, sound.sample_fmt]).toEqual([expect.closeTo(0.75), 's16']);
});

test('FLAC can be cut a few samples before the end of a frame', async () => {
  // Its frames hold 1,000 samples at 48 kHz, so 0.104 s leaves 8 of one.
  const options = { media: 'audio', audioFormat: 'flac' };
  const clip = await download(link('tones'), { options: { ...options, clip: { start: 0.104, end: 1 } } });
  expect((await examine(clip.path(clip.audio))).seconds).toBeCloseTo(0.896);
  const album = await split(link('tones', '0:a,0.104:b'), options);
  expect([album.tracks.length, album.warnings]).toEqual([2, []]);
});

test('without chapters it is saved whole, with a warning', async () => {
  const made = await split(link('song'));
  expect([made.audio, made.tracks, made.warnings[0].code]).toEqual(['audio.mp3', undefined, 'not_split']);
});

test('a chapter after the end of the sound is no track', async () => {
  const made = await split(link('outlasting', '0:a,1:b,2:c', { poster: 'none' }));
  expect(made.tracks.map(({ cut }) => cut.title)).toEqual(['a', 'b']);
});

test("sound alone takes its place in its playlist's album, over its own tags, and a video does not", async () => {
  const inAlbum = { album: 'Mix', albumArtist: 'Various Artists', trackNumber: 7 };
  const song = await download(link('tagged'), { inAlbum });
  const { tags, cover } = await examine(song.path(song.audio));
  expect(tags).toMatchObject({ album: 'Mix', album_artist: 'Various Artists', track: '7', artist: 'Quartet' });
  expect([song.album, song.poster, cover.width]).toMatchObject([inAlbum, 'cover.jpg', cover.height]);
  expect((await download(link('tiny'), { inAlbum })).album).toBeUndefined();
});

test('a podcast is no album', async () => {
  const lists = await Promise.all(['/feed/a', '/newest-first/a'].map((list) => discover(list)));
  expect(lists.map(({ isSeries }) => isSeries)).toEqual([false, true]);
});

test("a YouTube playlist can be an album, and a channel's uploads cannot", async () => {
  const youtube = await startYouTube();
  onTestFinished(youtube.close);
  const media = await openMedia('https://www.youtube.com', youtube.env);
  const lists = await Promise.all(
    ['/playlist?list=PLstandin0000000001', '/@standin/shorts'].map((list) => media.discover(list)),
  );
  expect(lists.map(({ isSeries }) => isSeries)).toEqual([false, true]);
});

describe('the rules', () => {
  const cuts = (...chapters) =>
    cutsOf(
      chapters.map(([startSeconds, endSeconds, title]) => ({ startSeconds, endSeconds, title })),
      9,
    ).map(({ number, startSeconds, title }) => `${number} ${startSeconds} ${title}`);

  test('one chapter is one track, from the very start', () => {
    expect(cuts([5, 9, 'Only'])).toEqual(['1 0 Only']);
  });

  test('slivers and chapters that start together give no empty track, and each track has a title', () => {
    expect(cuts([0, 0.01, 'a'], [0.01, 9, 'b'], [4, 9, 'c'], [4, 6, ' '])).toEqual(['1 0 b', '2 4 Track 2']);
  });

  test.each([
    [{}, {}, 'Named'],
    [{ track: '3' }, {}, 'Title'],
    [{}, { channel: { id: 'show' } }, 'Title'],
    [{}, { channel: { id: 'band' }, album: 'Named' }, 'Named'],
  ])('with the tags %j and the facts %j, the album is %s', (tags, facts, album) => {
    const all = new Map(Object.entries({ title: 'Title', album: 'Named', ...tags }));
    expect(albumOfWhole(all, { channel: null, album: null, ...facts }).album).toBe(album);
  });
});
