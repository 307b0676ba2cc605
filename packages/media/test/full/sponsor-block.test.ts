import { hash } from 'node:crypto';
import { NO_FACTS, optionsSchema } from '@reelpipe/contracts';
import { answerAsSponsorBlock, newSponsorBlock } from '@reelpipe/testkit';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keptSeconds, keptTime, without, withoutStubs } from '../../src/output/gaps.ts';
import { examine, H264, openMedia, openSite, pictureHash, run, serve } from '../harness.ts';

const site = await openSite({
  // White with a tone in each odd second, and black and silent in each even one.
  blinking: [
    'video.mp4',
    `-f lavfi -i color=black:s=64x36:r=50:d=12,drawbox=c=white:t=fill:enable=gte(mod(t\\,2)\\,1) -f lavfi -i aevalsrc=sin(6283*t)*gte(mod(t\\,2)\\,1):d=12:s=48000 ${H264} -c:a aac`,
  ],
});
const mock = newSponsorBlock();
const origin = await serve((req, res) => {
  const { status, body } = answerAsSponsorBlock(mock, new URL(req.url, origin));
  res.writeHead(status).end(body);
});
// Only the site is allowed, since the server that the operator names needs no entry.
const { media, discover, produce } = await openMedia(site.origin, {
  REELPIPE_ALLOW_HOSTS: new URL(site.origin).host,
  REELPIPE_SPONSORBLOCK_URL: `${origin}/mirror/`,
});
const link = '/watch/blinking/a?subtitles=en&words=a,b,c,d,e,f,g,h,i,j,k,l&chapters=0:One,3:Advert,6:Two';
const video = await discover(link, { options: { subtitles: ['en'] } });

function download(submissions, options) {
  const id = crypto.randomUUID();
  mock.videos[id] = submissions;
  return produce(video, { options, facts: { ...NO_FACTS, source: { site: 'Youtube', id } } });
}

const find = (id, { site = 'Youtube', options = { sponsorBlock: 'mark' }, from = media } = {}) =>
  from.findSegments(
    { start: 0, end: 100 },
    {
      source: { site, id },
      options: optionsSchema.parse(options),
      videoSeconds: 100,
      signal: new AbortController().signal,
    },
  );

/** When the picture turns white or black, or the tone starts or stops, to a hundredth of a second. */
async function changes(path, kind) {
  const args = {
    picture: '-vf fps=100,scale=1:1 -pix_fmt gray -f rawvideo',
    sound: '-af aeval=abs(val(0)),aresample=100 -f u8',
  };
  const { stdout } = await run('ffmpeg', ['-v', 'error', '-i', path, ...args[kind].split(' '), '-'], {
    encoding: 'buffer',
  });
  const isOn = [...stdout.subarray(0, -5)].map((level) => level > 165);
  return isOn.flatMap((on, index) => (index > 5 && on !== isOn[index - 1] ? index / 100 : []));
}
const about = (...times) => times.map((seconds) => expect.closeTo(seconds, 1));

describe('removing', () => {
  test('keeps picture, sound, subtitles and chapters in step, whatever overlaps or touches an end', async () => {
    const segments = [
      [0.2, 1.31],
      [3.11, 5],
      [4.5, 5.83],
      [4.6, 4.7],
      [8.47, 8.9],
      [11.33, 11.9],
    ];
    const made = await download(
      segments.map((segment) => ({ segment })),
      { sponsorBlock: 'remove', subtitles: ['en'], keepCodecs: true },
    );
    expect(made).toMatchObject({ durationSeconds: 6.87, warnings: [], sponsorBlock: { segments: [], warning: null } });
    expect(made.sponsorBlock.removedSegments).toHaveLength(6);
    for (const [file, kind] of [
      [made.video, 'picture'],
      [made.video, 'sound'],
      [made.audio, 'sound'],
    ])
      expect(await changes(made.path(file), kind)).toEqual(about(0.69, 1.69, 1.97, 2.97, 3.97, 4.54, 5.54, 6.54));
    expect(made.subtitles[0].cues.map(({ startSeconds, text }) => text[0] + startSeconds).join(' ')).toBe(
      'b0 c0.69 d1.69 f1.8 g1.97 h2.97 i3.97 j4.54 k5.54 l6.54',
    );
    for (const file of [made.video, made.audio])
      expect(await examine(made.path(file))).toMatchObject({
        seconds: expect.closeTo(6.87, 0.8),
        chapters: [
          [0, 'One'],
          [1.97, 'Two'],
        ],
      });
  });

  test('from a clip of the sound counts by the clock of the whole video', async () => {
    const submissions = [{ segment: [0, 1] }, { segment: [5.2, 7.7] }, { segment: [10, 12] }];
    const made = await download(submissions, {
      sponsorBlock: 'remove',
      media: 'audio',
      audioFormat: 'opus',
      clip: { start: 4.5, end: 10.5 },
    });
    expect(made).toMatchObject({
      durationSeconds: 3,
      sponsorBlock: { removedSegments: [{ startSeconds: 5.2 }, { startSeconds: 10 }] },
    });
    expect(await changes(made.path(made.audio), 'sound')).toEqual(about(0.5, 1, 2));
  });

  test('comes before the split into tracks', async () => {
    const made = await download([{ segment: [3.2, 5.9] }], {
      sponsorBlock: 'remove',
      media: 'audio',
      splitChapters: true,
    });
    const tracks = await Promise.all(made.tracks.map(({ file }) => examine(made.path(file))));
    expect(tracks).toMatchObject([
      { tags: { title: 'One' }, seconds: expect.closeTo(3.3, 0.5) },
      { tags: { title: 'Two' }, seconds: expect.closeTo(6, 0.5) },
    ]);
  });

  test('nothing, or everything, leaves a plain copy', async () => {
    const options = { sponsorBlock: 'remove', media: 'video' };
    const [none, all] = await Promise.all([download([], options), download([{ segment: [0, 12] }], options)]);
    expect(none.sponsorBlock).toEqual({ segments: [], removedSegments: [], warning: null });
    expect(all).toMatchObject({ durationSeconds: 12, sponsorBlock: { warning: { code: 'sponsors_not_removed' } } });
    expect(await pictureHash(all.path(all.video))).toBe(await pictureHash(none.path(none.video)));
  });

  test('keeps no moment of any cut, and loses only slivers besides', () => {
    const cut = fc
      .tuple(fc.nat(440), fc.integer({ min: 1, max: 80 }))
      .map(([start, length]) => ({ start: start / 4, end: (start + length) / 4 }));
    const property = fc.property(fc.array(cut, { maxLength: 12 }), (cuts) => {
      const kept = without({ start: 10, end: 100 }, cuts);
      const isFree = (at) => at >= 10 && at < 100 && !cuts.some(({ start, end }) => at >= start && at < end);
      const quarters = Array.from({ length: 440 }, (_, index) => index / 4);
      const due = quarters.filter((at) => isFree(at) && (isFree(at - 0.25) || isFree(at + 0.25)));
      expect(kept ? due.map((at) => keptTime(kept, at)) : []).toEqual(due.map((_, index) => index / 4));
      expect(kept ? keptSeconds(kept) : 0).toBe(due.length / 4);
    });
    fc.assert(property, { seed: 1 });
  });

  test('gives what is left of a first chapter to the second', () => {
    const chapters = [
      { title: 'Advert', startSeconds: 0, endSeconds: 30 },
      { title: 'Talk', startSeconds: 30, endSeconds: 60 },
    ];
    const kept = without({ start: 0, end: 60 }, [{ start: 1, end: 29.5 }]);
    expect(withoutStubs(chapters, kept)).toEqual([{ title: 'Talk', startSeconds: 0, endSeconds: 60 }]);
  });
});

describe('asking', () => {
  test('sends only a prefix, and takes what fits this video as it is now', async () => {
    const prefixOf = (id) => hash('sha256', id).slice(0, 4);
    const neighbour = Array.from({ length: 1e6 }).findIndex((_, n) => prefixOf(`v${n}`) === prefixOf('video000001'));
    mock.videos[`v${neighbour}`] = [{ segment: [1, 2] }];
    mock.videos.video000001 = [
      { segment: [90, 104], videoDuration: 100.6 },
      { segment: [0, 5], category: 'intro' },
      { segment: [10, 20], category: 'outro' },
      { segment: [20, 30], actionType: 'mute' },
      { segment: [30, 40], videoDuration: 130 },
      { segment: [0, 0] },
      { segment: ['soon', null] },
    ];
    const { segments } = await find('video000001', {
      options: { sponsorBlock: 'mark', sponsorCategories: ['intro', 'sponsor'] },
    });
    expect(segments).toEqual([
      { category: 'intro', startSeconds: 0, endSeconds: 5 },
      { category: 'sponsor', startSeconds: 90, endSeconds: 100 },
    ]);
    expect(decodeURIComponent(mock.requests.at(-1))).toBe(
      `/mirror/api/skipSegments/${prefixOf('video000001')}?categories=["sponsor","intro"]`,
    );
  });

  test('reaches a mirror on loopback without the proxy', async () => {
    const proxied = await openMedia(site.origin, {
      REELPIPE_PROXY: await serve((req, res) => res.writeHead(502).end()),
      REELPIPE_SPONSORBLOCK_URL: origin,
    });
    expect(await find('a', { from: proxied.media })).toMatchObject({ segments: [], warning: null });
  });

  test('is left out without the option, and for another site', async () => {
    mock.requests = [];
    expect([await find('a', { options: {} }), await find('a', { site: 'Vimeo' })]).toEqual([undefined, undefined]);
    expect(mock.requests).toEqual([]);
  });

  test.for([
    [503, ''],
    [429, ''],
    [200, '<html>Sign in to this network'],
    [200, '{}'],
  ])('warns of the answer %i %j', async ([status, body], { onTestFinished }) => {
    mock.outage = { status, body };
    onTestFinished(() => void (mock.outage = null));
    expect(await find('a')).toMatchObject({ segments: null, warning: { code: 'sponsorblock_unavailable' } });
  });
});
