import { expect, test } from 'vitest';
import { z } from 'zod';
import { pipeline } from '../src/index.ts';
import { clientOf, fail, item, items, pass, rawChannel, record, run, sorted } from './support/index.ts';
import { uniqueName, untilLength, untilStep } from './support/index.ts';

const numbersIn = async (store, step, options) => (await store.read(step, options)).map(({ message }) => message.n);

test.each([{ scale: 1 }, { orderBy: () => 'key', lanes: 2 }])(
  'an error queue is counted, read, replayed and purged (%o)',
  async (options) => {
    const replays = [];
    const handler = ({ n }, { replayed, attempt }) =>
      void (replayed ? replays.push([n, attempt]) : fail(new Error('no')));
    const definition = pipeline(uniqueName(), item).step('a', handler, options);
    const client = clientOf(definition);
    await run(definition);
    await client.publish(items(6));
    await expect.poll(() => client.failed.count('a')).toBe(6);

    // More reads than the 20 returns that a quorum queue allows by default.
    for (let read = 0; read < 22; read++) expect(await numbersIn(client.failed, 'a', { limit: 2 })).toEqual([0, 1]);
    expect(await client.failed.replay('a', async ({ message }) => message.n % 3 === 1)).toBe(2);
    await expect.poll(() => replays.flat()).toEqual([1, 1, 4, 1]);
    expect(await client.failed.purge('a', ({ message }) => message.n === 2)).toBe(1);
    await expect(client.failed.purge('a', () => fail(new Error('bad filter')))).rejects.toThrow('bad filter');
    expect(await numbersIn(client.failed, 'a')).toEqual([0, 3, 5]);
    expect(await client.failed.purge('a')).toBe(3);
    expect(await client.failed.count('a')).toBe(0);
    await expect(client.failed.count('z')).rejects.toThrow('no step "z"');
  },
);

test('a replay ends even though its messages fail again at once', async () => {
  const runner = await run(pipeline(uniqueName(), item).step('a', () => fail(new Error('no'))));
  await runner.publish(items(20));
  await untilStep(runner, 'a', { failed: 20 });
  expect(await runner.failed.replay('a')).toBe(20);
  await expect.poll(() => runner.counts().a.failed).toBe(40);
});

test('what cannot be parsed or validated is kept with its bytes and the reason', async () => {
  const name = uniqueName();
  const seen = [];
  const touchy = item.refine(({ n }) => n !== 13 || fail(new Error('the schema threw')));
  const runner = await run(pipeline(name, touchy).step('a', ({ n }) => void seen.push(n), { scale: 1 }));
  const events = record(runner, 'rejected');
  const bad = [
    ['{"n":', 'JSON'],
    ['', 'JSON'],
    ['null', 'received null'],
    ['{"n":"1"}', 'n: Invalid input'],
    ['{"n":13}', 'the schema threw'],
    [[0x22, 0xff, 0x22], 'utf-8'],
    ['{"n":1}', 'JSON', { 'pipeline-state': '{' }],
    ['{"n":1}', 'headers are larger', { big: 'x'.repeat(65_000) }],
  ];
  const channel = await rawChannel();
  for (const [body, , headers] of bad) channel.publish(`${name}.a`, '', Buffer.from(body), { headers });
  channel.publish(`${name}.a`, '', Buffer.from('\uFEFF{"n":5}'));

  await expect.poll(() => seen).toEqual([5]);
  await untilStep(runner, 'a', { rejected: bad.length, failed: 0, waiting: 0 });
  expect(await runner.rejected.read('a')).toMatchObject(
    bad.map(([body, reason]) => ({ bytes: Buffer.from(body), reason: expect.stringContaining(reason) })),
  );
  expect(events).toHaveLength(bad.length);
});

test("a step's output is validated on arrival, and can be replayed once the schema takes it", async () => {
  const name = uniqueName();
  const seen = [];
  const withOutput = (output) =>
    pipeline(name, item)
      .step('a', () => null, { output })
      .step('b', (message) => void seen.push(message), { orderBy: String, lanes: 1 });
  const strict = await run(withOutput(item), { graceMs: 60_000 });
  await strict.publish({ n: 1 });
  await untilStep(strict, 'b', { rejected: 1 });
  await strict.stop();

  const lenient = await run(withOutput(z.null()));
  expect(await lenient.rejected.replay('b')).toBe(1);
  await expect.poll(() => seen).toEqual([null]);
});

test.each([{}, { sameWorkerAs: 'a' }, { orderBy: ({ n }) => n, lanes: 2 }])(
  'a tap keeps the newest messages that entered its step, and replays them (%o)',
  async (options) => {
    const seen = [];
    const runner = await run(
      pipeline(uniqueName(), item)
        .step('a', pass, { scale: 1 })
        .step('b', ({ n }) => void seen.push(n), { ...options, tap: { maxMessages: 3 } }),
    );
    await runner.publish(items(10));
    await untilLength(seen, 10);
    await expect.poll(() => numbersIn(runner.tapped, 'b')).toEqual([7, 8, 9]);
    expect(await runner.tapped.count('a')).toBe(0);

    expect(await runner.tapped.replay('b')).toBe(3);
    await expect.poll(() => sorted(seen.slice(10))).toEqual([7, 8, 9]);
  },
);

test('a tap that is taken off a step stops filling', async () => {
  const name = uniqueName();
  await (await run(pipeline(name, item).step('a', pass, { tap: { maxMessages: 3 } }))).stop();
  const runner = await run(pipeline(name, item).step('a', pass));
  await runner.publish({ n: 1 });
  expect(await runner.tapped.count('a')).toBe(0);
});
