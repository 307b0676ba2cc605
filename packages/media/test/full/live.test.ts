import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DownloadError, NO_FACTS, optionsSchema } from '@reelpipe/contracts';
import { describe, expect, test, vi } from 'vitest';
import { examine, openMedia, openScripts, openSite, run, serve, tempFolder } from '../harness.ts';

const site = await openSite();
const { media, discover, download } = await openMedia(site.origin, {
  REELPIPE_ALLOW_HOSTS: new URL(site.origin).host,
});
let streams = 0;

/** A stream that moves only when the test says so. `record` calls `on` with the seconds so far, and `finish` makes the files. */
async function onAir(file, state = {}, options = {}) {
  const id = `stream${++streams}`;
  const broadcast = Object.assign(site.broadcast(id), { aired: 3, ...state });
  const request = {
    url: `${site.origin}/on-air/${id}/${file}`,
    item: null,
    cookies: null,
    options: optionsSchema.parse({ live: {}, ...options }),
    signal: new AbortController().signal,
    folder: await tempFolder(),
  };
  const found = await media.discover(request);
  const record = (on = () => {}, more = {}) =>
    media.record({
      ...request,
      info: found.info,
      isResumed: false,
      stop: new AbortController().signal,
      onRecorded: ({ seconds }) => on(seconds),
      ...more,
    });
  async function finish() {
    const quiet = { poster: null, inAlbum: null, spaceBytes: 1e12, onProgress() {}, onFetched() {} };
    const product = await media.finishRecording({ ...request, ...quiet, facts: NO_FACTS });
    const path = join(request.folder, product.video ?? product.audio);
    return { ...product, ...(await examine(path)), path, codes: product.warnings.map(({ code }) => code) };
  }
  return { broadcast, found, record, finish, folder: request.folder };
}

function expectLength({ picture, sound, frames }, seconds) {
  if (picture) expect(Math.abs(frames - seconds * 10)).toBeLessThan(3);
  for (const stream of [picture, sound].filter(Boolean)) expect(Math.abs(stream.duration - seconds)).toBeLessThan(0.35);
}

/** Lasts until a request has met it. */
async function outage(broadcast) {
  const { requests } = broadcast;
  broadcast.isDown = true;
  await vi.waitUntil(() => broadcast.requests > requests, { timeout: 60_000 });
  broadcast.isDown = false;
}

describe.concurrent('a live stream', () => {
  test.for(['locked.m3u8', 'master.m3u8', 'timeline.mpd', 'numbered.mpd'])(
    '%s is recorded to its end',
    async (file) => {
      const { broadcast, found, record, finish } = await onAir(file, { length: 7 });
      expect(found).toMatchObject({ isLive: true, entryKind: 'live' });
      await record((seconds) => (broadcast.aired = Math.max(3, seconds + 2)));
      const made = await finish();
      expectLength(made, 7);
      expect(made).toMatchObject({ codes: [], audio: 'audio.mp3', poster: 'poster.jpg', isIndexFirst: true });
    },
  );

  test.for(['index.m3u8', 'timeline.mpd'])('%s has a gap where the connection was away too long', async (file) => {
    const { broadcast, record, finish } = await onAir(file, { window: 3, length: 12 });
    await record((seconds) => {
      if (seconds < 3 || broadcast.isDown || broadcast.aired > 3) return;
      void outage(broadcast).then(() => (broadcast.aired = 12));
    });
    const made = await finish();
    expect(made.codes).toEqual(['recording_gap']);
    // The break may fall between a second's picture and its sound.
    expectLength(made, made.frames < 55 ? 5 : 6);
  });

  test('a piece that the site withholds is a gap', async () => {
    const { record, finish, broadcast } = await onAir('master.m3u8', { aired: 5, length: 6, hole: 1 });
    broadcast.aired = 6;
    await record();
    const made = await finish();
    expect(made.codes).toEqual(['recording_gap']);
    expectLength(made, 5);
  });

  test('it begins near the newest moment, and is cut at maxSeconds', async () => {
    const { record, finish } = await onAir('index.m3u8', { aired: 39, window: 40 }, { live: { maxSeconds: 2.5 } });
    expect(await record()).toBe(3);
    expectLength(await finish(), 2.5);
  });

  test('after a crash it goes on where it was, and drops what was half written', async () => {
    const { broadcast, record, finish, folder } = await onAir('index.m3u8', { length: 6 });
    const crash = new AbortController();
    await expect(record((seconds) => seconds === 3 && crash.abort(), { signal: crash.signal })).rejects.toThrow();
    await appendFile(join(folder, 'recorded-0'), 'half a piece');
    expect((await finish()).codes).toEqual(['recording_cut_short']);
    broadcast.aired = 6;
    await record(undefined, { info: null, isResumed: true });
    const made = await finish();
    expect(made.codes).toEqual([]);
    expectLength(made, 6);
  });

  test.for([
    [undefined, []],
    [new DownloadError('disk_full', 'No room.'), ['recording_cut_short']],
  ])('a stop keeps it (%s)', async ([reason, codes]) => {
    const { record, finish } = await onAir('index.m3u8');
    const stop = new AbortController();
    await record((seconds) => seconds === 3 && stop.abort(reason), { stop: stop.signal });
    const made = await finish();
    expect(made.codes).toEqual(codes);
    expectLength(made, 3);
  });

  test('an advert of another size takes the size of the programme', async () => {
    const { broadcast, record, finish } = await onAir('index.m3u8', { advert: 1, length: 6 });
    broadcast.aired = 6;
    await record();
    const made = await finish();
    expectLength(made, 6);
    const args = '-v error -select_streams v -show_entries frame=width,height -of csv=p=0'.split(' ');
    const sizes = (await run('ffprobe', [...args, made.path])).stdout.match(/\d+,\d+/g);
    expect(new Set(sizes)).toEqual(new Set(['160,90']));
  });

  test('radio is named by its station, and goes on after a drop', async () => {
    const { broadcast, found, record, finish } = await onAir('radio.mp3', {}, { live: { maxSeconds: 6 } });
    expect(found).toMatchObject({ isLive: true, title: 'Night Radio' });
    let hasDropped = false;
    await record((seconds) => {
      broadcast.aired = Math.min(broadcast.aired + 1, hasDropped ? Infinity : 7);
      if (seconds < 1 || hasDropped) return;
      hasDropped = true;
      void outage(broadcast);
    });
    const made = await finish();
    expect(made).toMatchObject({ video: null, codes: ['recording_gap'] });
    expectLength(made, 6);
  });

  test('a plain stream that is not radio ends when its server ends it', async () => {
    const { broadcast, record, finish } = await onAir('stream.mp3', { aired: 2, length: 4 });
    const { requests } = broadcast;
    await record(() => broadcast.requests > requests && (broadcast.aired = 4));
    const made = await finish();
    expect(made.codes).toEqual([]);
    expectLength(made, 4);
  });

  test('without the option, radio fails as a live stream', async () => {
    await expect(download('/radio/stream.mp3')).rejects.toMatchObject({ code: 'live_stream', retryable: false });
  });

  test('an upcoming stream is waited for until its start, and then asked for often', async () => {
    const { script, env } = await openScripts();
    const scripted = await openMedia(site.origin, env);
    const formats = [{ url: `${site.origin}/on-air/soon/index.m3u8`, protocol: 'm3u8_native', ext: 'mp4' }];
    const show = (live_status, start) =>
      script({ id: 'show', title: 'Show', formats, live_status, release_timestamp: start });
    const ask = (link) => scripted.discover(link, { options: { live: {} } }).catch((error) => error);
    const now = Math.floor(Date.now() / 1000);
    expect(await ask(show('is_upcoming', now + 9000))).toMatchObject({ retryAt: new Date((now + 9000) * 1000) });
    expect(Number((await ask(show('is_upcoming', now - 60))).retryAt)).toBeLessThan(Date.now() + 30_000);
    expect(await ask(show('is_live', now - 60))).toMatchObject({ isLive: true });
    await expect(scripted.discover(show('is_live', now - 60))).rejects.toMatchObject({
      code: 'live_stream',
      retryable: false,
    });
  });

  test('with the option, a file is an ordinary download', async () => {
    const found = await discover('/file/tiny/not-live.mp4', { options: { live: {} } });
    expect(found.isLive).toBeUndefined();
  });

  test.for([
    ['index.m3u8', ''],
    ['index.m3u8', `${site.origin}/redirect?to=`],
    ['timeline.mpd', ''],
  ])('the pieces of %s cannot lead round the guard (%$)', async ([file, byWayOf]) => {
    const asked = [];
    const forbidden = await serve((req, res) => res.end(String(asked.push(req.url))));
    const { record } = await onAir(file, { piecesAt: byWayOf + forbidden });
    await expect(record()).rejects.toMatchObject({ code: 'blocked_address' });
    expect(asked).toEqual([]);
  });
});
