import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServers } from '@reelpipe/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Publisher } from '../../src/broker/publisher.ts';
import { BrokerUnavailableError, LayoutError, pipeline, RetryLater } from '../../src/index.ts';
import { clientOf, gate, item, items, pass, rawChannel, run, sorted } from '../support/index.ts';
import { saveQueueNames, uniqueName, untilLength, untilStep } from '../support/index.ts';

let servers, url;
beforeAll(async () => {
  servers = await startServers(['rabbitmq']);
  url = servers.env.REELPIPE_AMQP_URL;
});
afterAll(() => servers.stop());

/** Resolves to what clears it. */
async function raiseAlarm() {
  const clear = () => servers.rabbitmqctl('set_vm_memory_high_watermark', '0.6');
  onTestFinished(clear);
  await servers.rabbitmqctl('set_vm_memory_high_watermark', 'absolute', '1');
  return clear;
}

test('waiting, running, delayed and pinned messages all survive a killed broker, and lanes keep their keys', async () => {
  const name = uniqueName();
  const held = gate();
  const [attempts, done] = [[], new Set()];
  const definition = pipeline(name, item)
    .step('a', pass, { orderBy: ({ n }) => n, lanes: [3, 1, 10, 2] })
    .step('b', ({ n }, { attempt }) => {
      if (n === 0 && attempt === 1) throw new RetryLater('busy', { delayMs: 3000 });
    })
    .step('c', ({ n }, { attempt }) => held.wait().then(() => void (attempts.push(attempt), done.add(n))), {
      sameWorkerAs: 'b',
      scale: 2,
    });
  const client = clientOf(definition, { url });
  const runner = await run(definition, { url, steps: ['b', 'c'] });
  const laneDepths = async () => {
    const channel = await rawChannel(url);
    return Promise.all(
      [0, 1, 2, 3].map(async (lane) => (await channel.checkQueue(`${name}.a.lane.00${lane}`)).messageCount),
    );
  };
  const feeder = await run(definition, { url, steps: ['a'], graceMs: 60_000 });
  await saveQueueNames(servers);
  await client.publish(items(6));
  await untilStep(client, 'c', { running: 2 });
  await untilStep(client, 'a', { running: 0, waiting: 0 });
  await feeder.stop();
  await client.publish(items(60).slice(6));
  const before = await laneDepths();

  await servers.kill('rabbitmq');
  await expect.poll(() => client.connected).toBe(false);
  await expect(client.publish({ n: -1 })).rejects.toThrow(BrokerUnavailableError);
  await servers.start('rabbitmq');
  await expect.poll(() => client.connected && runner.connected).toBe(true);
  await client.publish(items(60).slice(6));
  await expect.poll(laneDepths).toEqual(before.map((depth) => 2 * depth));

  held.open();
  await run(definition, { url, steps: ['a'] });
  await expect.poll(() => sorted([...done])).toEqual(items(60).map(({ n }) => n));
  expect(new Set(attempts)).toEqual(new Set([1]));
});

test('a queue whose name the killed broker had not saved yet works after the restart', async () => {
  const name = uniqueName();
  const seen = [];
  const definition = pipeline(name, item).step('a', ({ n }) => void seen.push(n));
  const runner = await run(definition, { url });
  const forget = `length(dets:lookup(ra_directory_reverse, '%2F_${name}.a')) =:= 1 andalso
    dets:delete(ra_directory_reverse, '%2F_${name}.a').`;
  expect(await servers.rabbitmqctl('eval', forget)).toBe('ok\n');
  await saveQueueNames(servers);

  await servers.kill('rabbitmq');
  await expect.poll(() => runner.connected).toBe(false);
  await servers.start('rabbitmq');
  await expect.poll(() => runner.connected).toBe(true);
  await runner.publish({ n: 1 });
  await expect.poll(() => seen).toEqual([1]);
});

test('in an alarm a publish fails and never arrives, while a finished result waits and is not run again', async () => {
  const held = gate();
  const [started, finished] = [[], []];
  const definition = pipeline(uniqueName(), item)
    .step('a', ({ n }) => (started.push(n), held.wait()), { scale: 1 })
    .step('b', ({ n }) => void finished.push(n), { scale: 1 });
  const runner = await run(definition, { url });
  const client = clientOf(definition, { url });
  await client.publish({ n: 1 });
  await untilLength(started, 1);

  const clearAlarm = await raiseAlarm();
  await expect.poll(() => runner.connected).toBe(false);
  await expect(client.publish({ n: 2 })).rejects.toMatchObject({
    message: expect.stringContaining('alarm'),
    maybeDelivered: false,
  });
  expect(client.connected).toBe(false);
  held.open();
  await untilStep(client, 'b', { waiting: 0 });
  expect(finished).toEqual([]);

  await clearAlarm();
  await expect.poll(() => client.connected).toBe(true);
  await client.publish({ n: 3 });
  await expect.poll(() => finished).toEqual([1, 3]);
  expect(started).toEqual([1, 3]);
});

test('the probe before a publish is not confirmed during an alarm', async () => {
  const [first, second] = [0, 1].map(() => new Publisher(url, uniqueName(), pass));
  onTestFinished(() => Promise.all([first.link.close(), second.link.close()]));
  await expect.poll(() => Boolean(first.link.connection && second.link.connection)).toBe(true);
  const clearAlarm = await raiseAlarm();
  await expect.poll(() => (first.probe().catch(pass), first.alarm)).toBeDefined();

  const confirmed = second.probe().then(() => 'confirmed');
  expect(await Promise.race([confirmed, sleep(500, 'held')])).toBe('held');
  await clearAlarm();
  await confirmed;
});

test("a step may run for longer than the broker's own limit on an unacknowledged message", async () => {
  const setLimit = (ms) =>
    servers.rabbitmqctl(
      'eval',
      `application:set_env([{rabbit, [{consumer_timeout, ${ms}}, {channel_tick_interval, 100}]}]).`,
    );
  await setLimit(300);
  onTestFinished(() => setLimit(1_800_000));
  const held = gate();
  const signals = [];
  const handler = (_, { signal }) => (signals.push(signal), held.wait());
  const runner = await run(pipeline(uniqueName(), item).step('a', handler), { url });
  await runner.publish({ n: 1 });
  await untilLength(signals, 1);

  // A plain queue's consumer, which got its message later, shows that the limit has passed.
  const plain = await rawChannel(url);
  const { queue } = await plain.assertQueue(uniqueName(), { arguments: { 'x-queue-type': 'quorum' } });
  plain.sendToQueue(queue, Buffer.from(''));
  await plain.consume(queue, pass);
  await once(plain, 'error');
  held.open();
  await expect.poll(() => runner.counts().a.completed).toBe(1);
  expect(signals.map(({ aborted }) => aborted)).toEqual([false]);
});

test('everything is declared again on a broker that has lost its data', async () => {
  const seen = [];
  const definition = pipeline(uniqueName(), item)
    .step('a', pass, { orderBy: ({ n }) => n, lanes: 2 })
    .step('b', pass)
    .step('c', ({ n }) => void seen.push(n), { sameWorkerAs: 'b' });
  const client = clientOf(definition, { url });
  const runner = await run(definition, { url });
  await client.status();

  await servers.rabbitmqctl('delete_vhost', '/');
  await expect.poll(() => client.connected || runner.connected).toBe(false);
  await servers.rabbitmqctl('add_vhost', '/');
  await servers.rabbitmqctl('set_permissions', new URL(url).username, '.*', '.*', '.*');
  await expect.poll(() => client.connected).toBe(true);
  await client.publish({ n: 1 });
  await expect.poll(() => seen).toEqual([1]);
  await expect.poll(async () => (await client.status()).workers).toMatchObject([{ id: runner.workerId }]);
});

test('without the consistent-hash plugin, run names the command that enables it', async () => {
  await servers.rabbitmqctl('eval', 'rabbit_registry:unregister(exchange, <<"x-consistent-hash">>).');
  const running = run(pipeline(uniqueName(), item).step('a', pass, { orderBy: ({ n }) => n }), { url });
  await expect(running).rejects.toThrow(LayoutError);
  await expect(running).rejects.toThrow('rabbitmq-plugins enable');
});
