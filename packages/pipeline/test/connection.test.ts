import { expect, onTestFinished, test } from 'vitest';
import { Broker } from '../src/broker/broker.ts';
import { BrokerUnavailableError, pipeline } from '../src/index.ts';
import { clientOf, gate, item, pass, proxyTo, rawChannel, record, run, uniqueName } from './support/index.ts';
import { queueExists, untilAborted, untilLength, untilStep, url } from './support/index.ts';

test('run and connect wait for a broker that is not up yet, and meanwhile a publish fails', async () => {
  const [seen, waits] = [[], []];
  const definition = pipeline(uniqueName(), item).step('a', ({ n }) => void seen.push(n), { scale: 1 });
  const proxy = await proxyTo();
  proxy.cut();
  // With this timeout, only a failure that comes at once lets the test end.
  const client = clientOf(definition, { url: proxy.url, timeoutMs: 3_600_000 });
  const running = run(definition, { url: proxy.url, onWaiting: (error) => waits.push(error) });
  await expect(client.publish({ n: 1 })).rejects.toMatchObject({
    name: 'BrokerUnavailableError',
    maybeDelivered: false,
  });
  await expect(client.status()).rejects.toThrow(BrokerUnavailableError);
  expect(client.connected).toBe(false);
  await untilLength(waits, 1);

  proxy.restore();
  await running;
  await expect.poll(() => client.connected).toBe(true);
  await client.publish({ n: 2 });
  await expect.poll(() => seen).toEqual([2]);
});

test('a signal ends the wait for a broker', async () => {
  const proxy = await proxyTo();
  proxy.freeze();
  const options = { url: proxy.url, signal: AbortSignal.timeout(50) };
  await expect(pipeline(uniqueName(), item).step('a', pass).run(options)).rejects.toThrow('timeout');
});

test.each(['cut', 'freeze'])('after a %s the handler is aborted, and runs again as the same attempt', async (fault) => {
  const starts = [];
  const handler = async (message, context) =>
    void (starts.push(context) === 1 && (await untilAborted(message, context)));
  const proxy = await proxyTo();
  const runner = await run(pipeline(uniqueName(), item).step('a', handler), { url: `${proxy.url}?heartbeat=2` });
  const [connected, disconnected] = [record(runner, 'connected'), record(runner, 'disconnected')];
  await runner.publish({ n: 1 });
  await untilLength(starts, 1);

  proxy[fault]();
  await expect.poll(() => starts[0].signal.aborted).toBe(true);
  await untilLength(disconnected, 1);
  proxy.restore();
  await expect.poll(() => runner.counts().a).toMatchObject({ completed: 1, retried: 0, failed: 0 });
  await untilLength(connected, 1);
  expect(starts.map(({ attempt }) => attempt)).toEqual([1, 1]);
});

test('a publish into a frozen connection fails, and does not arrive when it thaws', async () => {
  const seen = [];
  const definition = pipeline(uniqueName(), item).step('a', ({ n }) => void seen.push(n), { scale: 1 });
  await run(definition);
  const proxy = await proxyTo();
  const client = clientOf(definition, { url: proxy.url, timeoutMs: 1500 });
  await expect.poll(() => client.connected).toBe(true);

  proxy.freeze();
  const results = await Promise.allSettled([client.publish({ n: 1 }), client.publish({ n: 2 })]);
  expect(results).toMatchObject(Array(2).fill({ reason: { name: 'BrokerUnavailableError', maybeDelivered: false } }));
  await expect.poll(() => client.connected).toBe(false);
  proxy.restore();
  await expect.poll(() => client.connected).toBe(true);
  await clientOf(definition).publish({ n: 3 });
  await expect.poll(() => seen).toEqual([3]);
});

test('a deleted queue is declared again, and a result on its way there is not lost', async () => {
  const name = uniqueName();
  const held = gate();
  const definition = pipeline(name, item).step('a', held.wait).step('b', pass);
  const runner = await run(definition, { steps: ['a'] });
  // The broker may close the connection of one who consumes from a queue while it is being deleted.
  const client = clientOf(definition);
  const channel = await rawChannel();
  await client.publish({ n: 1 });
  await untilStep(runner, 'a', { running: 1 });
  await channel.deleteQueue(`${name}.b`);
  held.open();
  await untilStep(runner, 'b', { waiting: 1 });

  await channel.deleteQueue(`${name}.a`);
  await client.publish({ n: 2 });
  await untilStep(runner, 'b', { waiting: 2 });
});

test('a queue that is deleted behind a repair under way is declared by the next, which callers share', async () => {
  const name = uniqueName();
  const step = { name: 'a', queueType: 'quorum' };
  const held = gate();
  const passes = [];
  const declare = async (session) => {
    await session.declareStep(step);
    if (passes.push(session) === 2) await held.wait();
  };
  const broker = new Broker({ name, schema: item, steps: [step] }, { url }, declare);
  onTestFinished(() => broker.close());
  await broker.session(broker.closed);
  void broker.repair();
  await untilLength(passes, 2);

  await (await rawChannel()).deleteQueue(`${name}.a`);
  const repairs = [broker.repair(), broker.repair()];
  held.open();
  await Promise.all(repairs);
  expect(await queueExists(`${name}.a`)).toBe(true);
  expect(passes).toHaveLength(3);
});
