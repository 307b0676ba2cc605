import { freePort } from '@reelpipe/testkit';
import { expect, test } from 'vitest';
import { judgeProcessor } from '../../src/doctor/machine.ts';
import { commandIn, tempFolder } from '../support/command.ts';
import { link, reelpipe } from '../support/use-stack.ts';

const problemsIn = (result) => result.json().findings.filter(({ state }) => state === 'problem');

test('a healthy stack has no problem, and a good link is named', async () => {
  const result = await reelpipe(['doctor', '--json', link('tiny', 'checked', { title: 'Check-up' })]);
  expect([result.code, problemsIn(result)]).toEqual([0, []]);
  const seen = Object.fromEntries(result.json().findings.map(({ name, detail }) => [name, detail]));
  expect(seen).toMatchObject({ MongoDB: 'answers', workers: 'worker-1', link: 'a video: Check-up' });
});

test('each problem comes with its fix, and no password', async () => {
  const env = {
    REELPIPE_REDIS_URL: `redis://:hush-hush@127.0.0.1:${await freePort()}`,
    REELPIPE_S3_SECRET_KEY: 'hush-hush',
    REELPIPE_MIN_FREE_SPACE: '900000GB',
  };
  const result = await reelpipe(['doctor', '--json', link('tiny', 'walled', { status: 401 })], { env });
  expect(result.code).toBe(1);
  expect(problemsIn(result)).toMatchObject([
    { name: 'disk', fix: expect.stringContaining('REELPIPE_MIN_FREE_SPACE') },
    { name: 'Redis', fix: expect.stringContaining('REELPIPE_REDIS_URL') },
    { name: 'S3', fix: expect.stringContaining('REELPIPE_S3_URL') },
    { name: 'link', detail: expect.stringContaining('login_required'), fix: expect.stringContaining('cookies') },
  ]);
  expect(result.stdout).not.toContain('hush-hush');
});

test('with nothing running or installed, it says so', async () => {
  const { code, stdout } = await commandIn(await tempFolder())(['doctor'], { env: { PATH: '/nowhere' } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/ffmpeg is not installed[^]*not running\n.*Fix: .*reelpipe up/);
});

test('a processor without AVX is named, with the way round', () => {
  expect(judgeProcessor('flags\t\t: fpu sse4_2 avx avx2\n')).toBe('can run MongoDB');
  expect(judgeProcessor('Features\t: fp asimd\n')).toBe('can run MongoDB');
  expect(judgeProcessor('flags\t\t: fpu sse4_2\n')).toMatchObject({ fix: expect.stringContaining('mongo:4.4') });
});
