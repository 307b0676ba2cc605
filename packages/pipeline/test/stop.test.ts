import { expect, test } from 'vitest';
import { Names } from '../src/broker/names.ts';
import { pipeline } from '../src/index.ts';
import { clientOf, gate, item, items, pass, proxyTo, rawChannel, run, uniqueName } from './support/index.ts';
import { untilAborted, untilLength, untilStep } from './support/index.ts';

test.each([{ scale: 1 }, { orderBy: () => 'key', lanes: 1 }])(
  'stop lets the running message finish and takes no other (%o)',
  async (options) => {
    const held = gate();
    const definition = pipeline(uniqueName(), item).step('a', held.wait, options).step('b', pass, { scale: 1 });
    const client = clientOf(definition);
    const runner = await run(definition, { steps: ['a'], graceMs: 60_000 });
    await client.publish(items(3));
    await untilStep(client, 'a', { running: 1 });
    const stopped = runner.stop();
    await untilStep(client, 'a', { running: 1, waiting: 2 });
    held.open();
    await stopped;
    expect(runner.counts().a).toMatchObject({ completed: 1, running: 0, consumers: 0 });
    await untilStep(client, 'a', { waiting: 2, running: 0 });
    await untilStep(client, 'b', { waiting: 1 });
    await expect(runner.publish({ n: 1 })).rejects.toThrow('closed');
  },
);

test('after the grace period a message is handed back ahead of the backlog, as neither attempt nor crash', async () => {
  const starts = [];
  const handler = ({ n }, context) => {
    starts.push([n, context.attempt]);
    return untilAborted(n, context);
  };
  const definition = pipeline(uniqueName(), item).step('a', handler, { scale: 1, crashLimit: 1 });
  const client = clientOf(definition);
  await client.publish(items(5));
  for (const round of [1, 2]) {
    const runner = await run(definition);
    await untilLength(starts, round);
    await runner.stop();
  }
  expect(starts).toEqual(Array(2).fill([0, 1]));
  await untilStep(client, 'a', { waiting: 5, failed: 0 });
});

test('when the grace period ends, a pinned step starts nothing more while an earlier one winds down', async () => {
  const starts = [];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('a', ({ n }) => (n === 1 ? new Promise(() => {}) : undefined), { scale: 1 })
      .step('b', (message, context) => (starts.push(message), untilAborted(message, context)), { sameWorkerAs: 'a' }),
  );
  await runner.publish(items(2));
  await expect.poll(() => runner.counts()).toMatchObject({ a: { running: 1, completed: 1 }, b: { running: 1 } });
  await runner.stop();
  expect(starts).toEqual([{ n: 0 }]);
});

test('stop ends although a handler ignores its signal and the connection is frozen', async () => {
  const definition = pipeline(uniqueName(), item).step('a', () => new Promise(() => {}));
  const client = clientOf(definition);
  const proxy = await proxyTo();
  const runner = await run(definition, { url: proxy.url });
  await client.publish({ n: 1 });
  await untilStep(client, 'a', { running: 1 });
  proxy.freeze();
  await runner.stop();
  proxy.cut();
  await untilStep(client, 'a', { waiting: 1, running: 0 });
});

test('a stopping worker tells the others that it leaves before it disconnects', async () => {
  const name = uniqueName();
  const definition = pipeline(name, item).step('a', pass);
  const runners = await Promise.all(items(5).map(() => run(definition)));
  const notices = [];
  const channel = await rawChannel();
  const { queue } = await channel.assertQueue('', { exclusive: true });
  await channel.bindQueue(queue, new Names(name).workers, '');
  await channel.consume(queue, ({ content }) => notices.push(JSON.parse(content)), { noAck: true });

  for (const runner of runners) await runner.stop();
  await expect.poll(() => notices.filter(({ type }) => type === 'leave')).toHaveLength(5);
});
