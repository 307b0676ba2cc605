import { expect, test } from 'vitest';
import { z } from 'zod';
import { end, InvalidMessageError, pipeline, sendTo } from '../src/index.ts';
import { clientOf, item, items, pass, rawChannel, record, run, sorted } from './support/index.ts';
import { uniqueName, untilLength, untilStep } from './support/index.ts';

test('nothing passes the same message on, a value passes that value, and a list passes each element', async () => {
  const words = [];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('keep', (message) => void (message.n = -1))
      .step('spell', ({ n }) => ({ text: `number ${n}` }), { output: z.object({ text: z.string() }) })
      .step('split', ({ text }) => text.split(' '), { output: z.string() })
      .step('collect', (word) => void words.push(word), { scale: 1 }),
  );
  await runner.publish({ n: 7 });
  await expect.poll(() => words).toEqual(['number', '7']);
});

test('a schema that transforms sees the published form at every step', async () => {
  const seen = [];
  const look = (date) => void seen.push(date);
  const stamp = z.iso.datetime().transform((text) => new Date(text));
  const runner = await run(pipeline(uniqueName(), stamp).step('a', look).step('b', look));
  await runner.publish('2030-01-02T03:04:05.000Z');
  await expect.poll(() => seen).toEqual(Array(2).fill(new Date('2030-01-02T03:04:05Z')));
});

test("a list's elements get distinct ids, and the same ones when their parent is delivered again", async () => {
  const ids = [];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('fan', () => [{ n: 1 }, { n: 1 }, { n: 1 }])
      .step('collect', (_, { messageId }) => void ids.push(messageId), { scale: 1 }),
  );
  for (const [round, messageId] of ['parent', 'parent', 'other'].entries()) {
    await runner.publish({ n: 0 }, { messageId });
    await untilLength(ids, 3 * (round + 1));
  }
  expect(ids.slice(3, 6)).toEqual(ids.slice(0, 3));
  expect(new Set(ids).size).toBe(6);
});

test('a step can be skipped, end a message, or send it forwards and backwards', async () => {
  const visits = { 0: [], 1: [], 2: [], 3: [], 4: [], 5: [] };
  const visit = (step, outcomes) => (message) => {
    visits[message.n].push(step);
    return outcomes?.[message.n];
  };
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('a', visit('a', { 1: end(), 2: sendTo('c', [{ n: 2 }, { n: 2 }]), 5: [] }))
      .step('b', visit('b'), { skip: async ({ n }) => n === 0 })
      .step('c', visit('c', { 3: sendTo('b', { n: 4 }) })),
  );
  const skipped = record(runner, 'skipped');
  await runner.publish([{ n: 1 }, { n: 5 }, { n: 0 }, { n: 2 }, { n: 3 }]);
  await expect
    .poll(() => visits)
    .toEqual({ 0: ['a', 'c'], 1: ['a'], 2: ['a', 'c', 'c'], 3: ['a', 'b', 'c'], 4: ['b', 'c'], 5: ['a'] });
  await expect.poll(() => skipped).toMatchObject([{ step: 'b', message: { n: 0 } }]);
});

test('a result that cannot be sent fails its message, without a retry', async () => {
  const results = [sendTo('nowhere', {}), { n: 1n }, { text: 'x'.repeat(17 * 2 ** 20) }, [end()]];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('a', ({ n }) => results[n], { retry: { attempts: 5 }, scale: 1 })
      .step('b', pass),
  );
  await runner.publish(items(results.length));
  await untilStep(runner, 'a', { failed: results.length });
  const failures = await runner.failed.read('a');
  expect(failures.map(({ attempts, error }) => [attempts, error.message])).toEqual([
    [1, 'There is no step "nowhere". The steps are a, b.'],
    [1, expect.stringContaining('cannot be written as JSON')],
    [1, expect.stringContaining('the limit is 16777216')],
    [1, 'A list cannot hold end() or sendTo().'],
  ]);
});

test('each process hosts its own subset of the steps, and headers travel through them', async () => {
  const contexts = [];
  const definition = pipeline(uniqueName(), item)
    .step('a', pass)
    .step('b', (_, context) => void contexts.push(context));
  const first = await run(definition, { steps: ['a'] });
  await first.publish({ n: 1 }, { messageId: 'm', correlationId: 'c', headers: { tenant: 'ü' } });
  await untilStep(first, 'b', { waiting: 1, consumers: 0 });

  const second = await run(definition, { steps: ['b'] });
  await untilLength(contexts, 1);
  expect(contexts).toMatchObject([{ attempt: 1, messageId: 'm', correlationId: 'c', replayed: false }]);
  expect(contexts[0].headers).toEqual({ tenant: 'ü' });
  expect([Object.keys(first.counts()), Object.keys(second.counts())]).toEqual([['a'], ['b']]);
});

test('a client publishes before any worker has run, and calls that are not awaited keep their order', async () => {
  const seen = [];
  const slowForFirst = item.refine(({ n }) => new Promise((resolve) => setTimeout(resolve, n === 0 ? 20 : 0, true)));
  const definition = pipeline(uniqueName(), slowForFirst).step('a', ({ n }) => void seen.push(n), { scale: 1 });
  const client = clientOf(definition);
  await Promise.all([
    client.publish(items(10)),
    client.publish({ n: 10 }),
    client.publish([]),
    client.publish({ n: 11 }),
  ]);
  await run(definition);
  await expect.poll(() => seen).toEqual(items(12).map(({ n }) => n));
});

test('a long list arrives whole, from a publisher and from a handler', async () => {
  const seen = [];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('a', ({ n }) => (n === 0 ? items(1100) : end()), { scale: 50 })
      .step('b', ({ n }) => void seen.push(n), { scale: 50 }),
  );
  await runner.publish(items(1100));
  await expect.poll(() => runner.counts()).toMatchObject({ a: { completed: 1100 }, b: { completed: 1100 } });
  expect(sorted(seen)).toEqual(items(1100).map(({ n }) => n));
});

test('a publish with anything invalid in it sends nothing', async () => {
  const client = clientOf(pipeline(uniqueName(), item).step('a', pass));
  await expect(client.publish([{ n: 1 }, { n: 'two' }])).rejects.toThrow(/n: .*expected number/);
  await expect(client.publish(undefined)).rejects.toThrow(InvalidMessageError);
  await expect(client.publish({ n: 1 }, { headers: { CC: 'elsewhere' } })).rejects.toThrow('reserved');
  await expect(client.publish({ n: 1 }, { headers: { big: 'x'.repeat(70_000) } })).rejects.toThrow('larger than');
  await expect(client.publish({ n: 1 }, { messageId: 'x'.repeat(300) })).rejects.toThrow('255 bytes');
  await client.publish({ n: 1 });
  await untilStep(client, 'a', { waiting: 1 });
});

test('queues are named after the steps, and are quorum queues unless a step says otherwise', async () => {
  const name = uniqueName();
  await run(pipeline(name, item).step('a', pass).step('b', pass, { queueType: 'classic' }));
  const declareAs = async (queue, type) => {
    const settings = { 'x-queue-type': type, 'x-delivery-limit': type === 'quorum' ? -1 : undefined };
    return (await rawChannel()).assertQueue(queue, { arguments: settings });
  };
  await expect(declareAs(`${name}.a`, 'quorum')).resolves.toBeDefined();
  await expect(declareAs(`${name}.a`, 'classic')).rejects.toThrow('PRECONDITION');
  await expect(declareAs(`${name}.b`, 'quorum')).rejects.toThrow('PRECONDITION');
});
