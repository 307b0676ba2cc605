import { expect, test } from 'vitest';
import { pipeline } from '../src/index.ts';
import { item, pass, uniqueName, url } from './support/index.ts';

const base = pipeline(uniqueName(), item).step('a', pass);

test.each([
  ['a', {}, 'two steps named "a"'],
  ['b.failed', {}, 'step name must match'],
  ['b', { scale: 0 }, 'scale must be a whole number'],
  ['b', { scale: { min: 5, max: 2 } }, 'scale.max must be a whole number, from 5'],
  ['b', { retry: { attempts: NaN } }, 'retry.attempts'],
  ['b', { deadlineMs: 1e12 }, 'deadlineMs'],
  ['b', { lanes: 4 }, 'lanes needs orderBy'],
  ['b', { orderBy: String, lanes: [1, 0] }, "a lane's weight"],
  ['b', { orderBy: String, queueType: 'classic' }, 'needs quorum queues'],
  ['b', { orderBy: String, sameWorkerAs: 'a' }, 'both orderBy and sameWorkerAs'],
  ['b', { sameWorkerAs: 'later' }, 'no step "later"'],
  ['b', { whenWorkerGone: 'drop' }, 'needs sameWorkerAs'],
  ['b', { onError: 'ignore' }, 'onError must be'],
])('step %s with %o is refused', (name, options, message) => {
  expect(() => base.step(name, pass, options)).toThrow(message);
});

test.each([
  [{ url: 'http://user:secret@127.0.0.1' }, /^url must begin with amqp:\/\/ or amqps:\/\/\.$/],
  [{ steps: ['c'] }, 'no step "c"'],
  [{ scale: { c: 1 } }, 'no step "c"'],
  [{ steps: ['a'] }, 'host both or neither'],
  [{ workerId: 'two words' }, 'worker id'],
])('run with %o is refused', async (options, message) => {
  await expect(base.step('b', pass, { sameWorkerAs: 'a' }).run({ url, ...options })).rejects.toThrow(message);
});

test('a wrong password rejects run instead of waiting for ever', async () => {
  const wrong = Object.assign(new URL(url), { password: 'wrong' });
  await expect(base.run({ url: wrong.href })).rejects.toThrow('ACCESS-REFUSED');
});
