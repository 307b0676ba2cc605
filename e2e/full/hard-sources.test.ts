import { startSite, startStack } from '@reelpipe/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { clientOf } from '../test/client.ts';

let site, other, stack, api;

beforeAll(async () => {
  [site, other, stack] = await Promise.all([
    startSite(),
    startSite(),
    startStack({ env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1' } }),
  ]);
  api = clientOf(stack);
});
afterAll(() => Promise.all([site.close(), other.close(), stack.stop()]));

test('a piece that stays missing or cut short is tried again, and never ends as a clean success', async () => {
  const paths = [
    'shorthls/a?missing=index2.ts',
    'shorthls/b?truncated=index2.ts',
    'shortdash/c?missing=chunk-stream0-00003.m4s',
    'shortdash/d?truncated=chunk-stream1-00003.m4s',
    'short/e?truncated=video.mp4',
  ];
  const downloads = await Promise.all(paths.map((path) => api.complete(`${site.origin}/watch/${path}`)));
  expect(downloads.map(({ error, warnings }) => (error ?? warnings[0])?.code)).toEqual(paths.map(() => 'incomplete'));
  for (const name of 'abcde') expect(site.video(name).pageReads).toBeGreaterThan(1);
  await expect.poll(() => api.scratchOf()).toEqual([]);
});

test('a 429 cools its site down while another site goes on', async () => {
  const limited = await api.add(`${site.origin}/watch/tiny/limited?status=429&times=1`);
  await api.when(limited, ({ waiting }) => waiting?.cause.code === 'rate_limited');
  const neighbour = await api.add(`${site.origin}/watch/tiny/neighbour`);
  await api.when(neighbour, ({ waiting }) => waiting?.reason === 'site_cooling');
  expect((await api.complete(`${other.origin}/watch/tiny/elsewhere`)).state).toBe('finished');
  expect(site.video('neighbour').pageReads).toBe(0);

  await api.drained(300_000);
  expect(await Promise.all([limited, neighbour].map(api.download))).toMatchObject([
    { state: 'finished' },
    { state: 'finished' },
  ]);
});
