import { stat } from 'node:fs/promises';
import { mediaFile } from '@reelpipe/testkit';
import { expect, test } from 'vitest';
import { examine, H264, openMedia, openSite, pictureHash } from '../harness.ts';

// Large enough to be split into ranges.
const LARGE = ['video.mp4', `-f lavfi -i testsrc2=s=320x180:r=30:d=2,noise=alls=60:allf=t ${H264} -crf 5`];
const site = await openSite({ large: LARGE });
const budget = { limit: null, taken: 0, wait: undefined };
const bandwidth = {
  limit: () => budget.limit,
  async take(bytes) {
    await budget.wait?.();
    budget.taken += bytes;
  },
};
const { discover, produce } = await openMedia(site.origin, {}, { bandwidth });
const options = { media: 'video' };
const { size } = await stat(await mediaFile('short'));

test.for(['short', 'shorthls'])('all the media of %s waits for the budget, and its page does not', async (kind) => {
  Object.assign(budget, { limit: 500_000, taken: 0 });
  const video = await discover(`/watch/${kind}/${kind}`);
  expect(budget.taken).toBe(0);
  const { video: file, path } = await produce(video, { options });
  expect(budget.taken / size).toBeGreaterThan(0.99);
  expect(budget.taken / size).toBeLessThan(1.15);
  expect((await examine(path(file))).frames).toBe(360);
});

test.for(['large', 'shorthls'])('%s arrives whole when a limit is set midway', async (kind) => {
  Object.assign(budget, { limit: null, taken: 0 });
  const onProgress = (state, { percent }) => percent > 0 && (budget.limit = 500_000);
  const video = await discover(`/watch/${kind}/changed-${kind}?rate=${kind === 'large' ? 700_000 : 150_000}`);
  const { video: file, path } = await produce(video, { options, onProgress });
  expect(await pictureHash(path(file))).toBe(await pictureHash(await mediaFile(kind === 'large' ? LARGE : 'short')));
});

test('a limit that is set midway holds the rest back, and none costs nothing', async () => {
  const held = new AbortController();
  Object.assign(budget, { limit: null, taken: 0 });
  budget.wait = () => new Promise(() => held.abort(new Error(`held at a limit of ${budget.limit}`)));
  const onProgress = (state, { percent }) => percent > 0 && (budget.limit = 1000);
  const video = await discover('/watch/short/midway?rate=20000');
  await expect(produce(video, { onProgress, signal: held.signal })).rejects.toThrow('held at a limit of 1000');
});
