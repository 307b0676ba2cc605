import { expect, onTestFinished, test } from 'vitest';
import { connect, pipeline, Postpone } from '../src/index.ts';
import { clientOf, fail, gate, item, items, pass, record, run } from './support/index.ts';
import { uniqueName, untilLength, untilStep, url } from './support/index.ts';

test("a client's first answer sums every worker, and a stopped worker is gone from the next", async () => {
  const name = uniqueName();
  const held = gate();
  const thrown = { 0: new Error('no'), 1: new Postpone('later', { delayMs: 3_600_000 }) };
  const order = { orderBy: ({ n }) => n, lanes: 4 };
  const definition = pipeline(name, item)
    .step('a', pass, order)
    .step('b', ({ n }) => void (n in thrown && fail(thrown[n])))
    .step('c', held.wait, { scale: 2 });
  const one = await run(definition, { workerId: 'worker-2', details: async () => ({ free: 5 }) });
  const two = await run(definition, { workerId: 'worker-10', steps: ['a', 'c'] });
  await one.publish(items(9));
  await untilStep(one, 'c', { running: 4, waiting: 3 });
  await untilStep(one, 'b', { failed: 1, delayed: 1, running: 0 });
  await untilStep(one, 'a', { consumers: 4, running: 0 });

  const steps = [{ name: 'a', ...order }, { name: 'b' }, { name: 'c' }];
  const client = connect({ url, name, schema: item, steps, timeoutMs: 60_000 });
  onTestFinished(() => client.close());
  expect(await client.status()).toMatchObject({
    steps: [
      { name: 'a', waiting: 0, delayed: 0, running: 0, consumers: 4, failed: 0, rejected: 0 },
      { name: 'b', waiting: 1, delayed: 1, running: 0, failed: 1 },
      { name: 'c', waiting: 3, delayed: 0, running: 4, consumers: 4, failed: 0 },
    ],
    workers: [
      { id: 'worker-2', steps: ['a', 'b', 'c'], details: { free: 5 } },
      { id: 'worker-10', steps: ['a', 'c'], details: null },
    ],
  });

  held.open();
  await untilStep(client, 'c', { running: 0, waiting: 0 });
  await two.stop();
  expect(await client.status()).toMatchObject({ steps: [{}, {}, { consumers: 2 }], workers: [{ id: 'worker-2' }] });
});

test('status works before any worker has run', async () => {
  const client = clientOf(pipeline(uniqueName(), item).step('a', pass).step('b', pass));
  const idle = { waiting: 0, delayed: 0, running: 0, consumers: 0, failed: 0, rejected: 0 };
  expect(await client.status()).toEqual({ steps: ['a', 'b'].map((name) => ({ name, ...idle })), workers: [] });
});

test('events name the step, the duration and the error, and a broken listener or details harms no message', async () => {
  const error = new Error('no');
  const definition = pipeline(uniqueName(), item).step('a', ({ n }) => void (n === 1 && fail(error)), { scale: 1 });
  const runner = await run(definition, { details: () => fail(new Error('details')) });
  runner
    .on('completed', () => fail(new Error('listener')))
    .once('failed', async () => fail(new Error('async listener')));
  const [completed, failed, warnings] = ['completed', 'failed', 'warning'].map((name) => record(runner, name));
  await runner.publish(items(2));
  await untilLength(failed, 1);
  await untilStep(runner, 'a', { failed: 1, running: 0, waiting: 0 });

  const common = { step: 'a', attempt: 1, messageId: expect.any(String), durationMs: expect.any(Number) };
  expect(completed).toEqual([{ ...common, message: { n: 0 } }]);
  expect(failed).toEqual([{ ...common, message: { n: 1 }, error, continued: false }]);
  expect(new Set(warnings.map(({ error }) => error.message))).toEqual(
    new Set(['listener', 'async listener', 'details']),
  );
});
