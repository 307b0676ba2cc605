import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DELAY_RUNGS_MS, nextHop } from '../src/broker/delay.ts';
import { DeadlineError, PermanentError, pipeline, Postpone, RetryLater } from '../src/index.ts';
import { judge } from '../src/runner/failure-policy.ts';
import { fail, item, items, record, run, uniqueName, untilAborted, untilLength, untilStep } from './support/index.ts';

const HOUR_MS = 3_600_000;
const single = (handler, options) => pipeline(uniqueName(), item).step('a', handler, options);

test('a failing message is retried, never early, and then goes to the error queue', async () => {
  const [tries, retries, failures] = [[], [], []];
  const handler = (_, { attempt }) => {
    tries.push({ attempt, at: Date.now() });
    throw new Error(`try ${attempt}`);
  };
  const runner = await run(
    single(handler, {
      retry: { attempts: 3, delayMs: 100 },
      onRetry: (message, error, retry) => fail(new Error(`hook ${retries.push({ message, error, ...retry })}`)),
      onFailed: (message, error) => failures.push([message, error.message]),
    }),
  );
  const warnings = record(runner, 'warning');
  await runner.publish({ n: 1 });
  await untilStep(runner, 'a', { failed: 1, waiting: 0, running: 0 });

  expect(tries.map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
  expect(retries).toMatchObject([1, 2].map((attempt) => ({ message: { n: 1 }, attempt })));
  for (const [index, { retryAt }] of retries.entries()) expect(tries[index + 1].at).toBeGreaterThanOrEqual(+retryAt);
  expect(warnings.map(({ error }) => error.message)).toEqual(['hook 1', 'hook 2']);
  expect(failures).toEqual([[{ n: 1 }, 'try 3']]);
  expect(await runner.failed.read('a')).toMatchObject([{ attempts: 3, error: { message: 'try 3' } }]);
  await expect.poll(() => runner.counts().a).toMatchObject({ retried: 2, failed: 1, completed: 0 });
});

test('the broker holds a waiting retry: it takes no consumer and outlives its worker', async () => {
  const attempts = [];
  const definition = single(
    ({ n }, { attempt }) => {
      attempts.push([n, attempt]);
      if (attempt === 1) throw new RetryLater('busy', { delayMs: n === 0 ? HOUR_MS : 4200 });
    },
    { retry: { attempts: 2, delayMs: 0 }, scale: 1 },
  );
  const first = await run(definition, { graceMs: 60_000 });
  await first.publish(items(2));
  await untilLength(attempts, 2);
  await first.stop();
  const second = await run(definition);
  await expect.poll(() => attempts.at(-1)).toEqual([1, 2]);
  await untilStep(second, 'a', { waiting: 1, delayed: 1, running: 0 });
  expect(attempts).toHaveLength(3);
});

test('Postpone spends no attempt however often it is thrown, and RetryLater spends one', async () => {
  const attempts = [];
  const runner = await run(
    single((_, { attempt }) => {
      const count = attempts.push(attempt);
      if (count <= 25) throw new Postpone('no slot', { delayMs: 1 });
      if (count === 26) throw new RetryLater('busy', { delayMs: 1 });
    }),
  );
  await runner.publish({ n: 1 });
  await expect.poll(() => runner.counts().a).toMatchObject({ postponed: 25, retried: 1, completed: 1 });
  expect(attempts).toEqual([...Array(26).fill(1), 2]);
});

test('a permanent error is not retried, and whatever else is thrown becomes an error', async () => {
  const cause = Object.assign(new Error('gone'), { code: 'not_found' });
  const thrown = [new PermanentError('dead link', { cause }), 'text', null, new Error('x'.repeat(200_000))];
  const runner = await run(single(({ n }) => fail(thrown[n]), { retry: { attempts: 2, delayMs: 0 } }));
  await runner.publish(items(thrown.length));
  await untilStep(runner, 'a', { failed: thrown.length });
  expect((await runner.failed.read('a')).toSorted((a, b) => a.message.n - b.message.n)).toMatchObject([
    { attempts: 1, error: { name: 'PermanentError', cause: { message: 'gone', code: 'not_found' } } },
    { attempts: 2, error: { message: 'text' } },
    { attempts: 2, error: { message: 'null' } },
    { attempts: 2, error: { message: 'x'.repeat(1000) } },
  ]);
});

test('onError can requeue a message until it works, or carry it on to the next step', async () => {
  const seen = [];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('a', (_, { attempt }) => void (attempt < 3 && fail(new Error('not yet'))), { onError: 'requeue' })
      .step('b', () => fail(new Error('optional')), { onError: 'continue', retry: { attempts: 2, delayMs: 0 } })
      .step('c', (message) => void seen.push(message)),
  );
  const failed = record(runner, 'failed');
  await runner.publish({ n: 1 });
  await expect.poll(() => seen).toEqual([{ n: 1 }]);
  await expect.poll(() => failed).toMatchObject([{ step: 'b', attempt: 2, continued: true }]);
  await expect.poll(() => runner.counts().a).toMatchObject({ retried: 2, completed: 1 });
  expect(await runner.failed.count('b')).toBe(0);
});

test('at its deadline a handler is aborted and its message fails, whether or not it listens', async () => {
  const errors = [];
  const handler = ({ n }, context) => (n === 0 ? untilAborted(n, context) : new Promise(() => {}));
  const runner = await run(single(handler, { deadlineMs: 50, scale: 2, onFailed: (_, error) => errors.push(error) }));
  await runner.publish(items(2));
  await untilStep(runner, 'a', { failed: 2, running: 0 });
  expect(errors).toEqual([expect.any(DeadlineError), expect.any(DeadlineError)]);
});

test.each([{}, { orderBy: ({ n }) => n, lanes: 1 }])(
  'an onFailed that throws is called again, without running the handler again (%o)',
  async (options) => {
    const errors = [];
    let runs = 0;
    const cause = Object.assign(new Error('gone'), { code: 'not_found' });
    const onFailed = (_, error) => errors.push(error) === 1 && fail(new Error('the database is away'));
    const runner = await run(
      single(() => fail(new PermanentError(`run ${++runs}`, { cause })), { ...options, onFailed }),
    );
    await runner.publish({ n: 1 });
    await untilStep(runner, 'a', { failed: 1, waiting: 0 });
    expect(runs).toBe(1);
    expect(errors).toEqual([expect.any(PermanentError), expect.any(PermanentError)]);
    expect(errors[1]).toMatchObject({ message: 'run 1', cause: { code: 'not_found' } });
    expect(await runner.failed.read('a')).toMatchObject([{ attempts: 1 }]);
  },
);

test('back-off doubles up to its maximum, with jitter', () => {
  const step = { retry: { attempts: Infinity, delayMs: 1000, maxDelayMs: 60_000 }, onError: 'fail' };
  for (const [attempt, full] of Object.entries({ 1: 1000, 2: 2000, 3: 4000, 7: 60_000, 5000: 60_000 })) {
    const delays = items(50).map(() => judge(step, new Error(), Number(attempt)).delayMs);
    expect(Math.min(...delays)).toBeGreaterThanOrEqual(0.75 * full);
    expect(Math.max(...delays)).toBeLessThanOrEqual(full);
    expect(new Set(delays).size).toBeGreaterThan(1);
  }
});

test('any delay up to an hour is made up exactly, in few hops, none longer than its queue allows', async () => {
  const property = fc.property(fc.integer({ min: 1, max: HOUR_MS }), (delayMs) => {
    let [left, hops] = [delayMs, 0];
    for (; left > 0; hops++) {
      const { rungMs, waitMs } = nextHop(left);
      expect(DELAY_RUNGS_MS).toContain(rungMs);
      expect(waitMs).toBeLessThanOrEqual(Math.min(rungMs, left));
      left -= waitMs;
    }
    expect(hops).toBeLessThanOrEqual(40);
  });
  await fc.assert(property, { seed: 1 });
});
