import { expect, onTestFinished, test, vi } from 'vitest';
import { pipeline } from '../src/index.ts';
import { Demand } from '../src/runner/demand.ts';
import { Scaler } from '../src/runner/scaler.ts';
import { gate, item, items, pass, rawChannel, record, run } from './support/index.ts';
import { uniqueName, untilLength, untilStep } from './support/index.ts';

async function heldStep(scale, options) {
  const name = uniqueName();
  const [held, slow] = [gate(), gate()];
  const signals = [];
  const handler = ({ n }, { signal }) => {
    signals.push(signal);
    return (n === 0 ? slow : held).wait();
  };
  const runner = await run(pipeline(name, item).step('a', handler, { scale }), options);
  const channel = await rawChannel();
  const consumers = async () => (await channel.checkQueue(`${name}.a`)).consumerCount;
  return { runner, held, slow, signals, consumers, scaled: record(runner, 'scaled') };
}

test('a burst takes a step from 1 to 10 consumers, and it shrinks back around a running message', async () => {
  const { runner, held, slow, signals, consumers, scaled } = await heldStep({ intervalMs: 100 });
  await expect.poll(consumers).toBe(1);
  await runner.publish(items(30));
  await untilStep(runner, 'a', { running: 10, consumers: 10, waiting: 20 });
  expect(await consumers()).toBe(10);

  held.open();
  await expect.poll(consumers).toBe(1);
  await expect.poll(() => runner.counts().a).toMatchObject({ running: 1, consumers: 1, completed: 29 });
  slow.open();
  await expect.poll(() => runner.counts().a.completed).toBe(30);
  expect(signals.map(({ aborted }) => aborted)).toEqual(Array(30).fill(false));
  expect(scaled.map(({ from, to }) => (to > from ? 'up' : 'down')).join(' ')).toMatch(/^(up )+(down ?)+$/);
});

test('running messages count as demand: one waiting behind a long one gets a consumer', async () => {
  const { runner, signals } = await heldStep({ intervalMs: 100 });
  for (const message of items(3)) {
    await runner.publish(message);
    await untilLength(signals, message.n + 1);
  }
  await untilStep(runner, 'a', { running: 3, consumers: 3, waiting: 0 });
});

test('messagesPerConsumer sets how far a step grows, from a minimum of none', async () => {
  const { runner, consumers, held, slow } = await heldStep({ min: 0, intervalMs: 50, messagesPerConsumer: 4 });
  expect(await consumers()).toBe(0);
  await runner.publish(items(12));
  await untilStep(runner, 'a', { running: 3, consumers: 3, waiting: 9 });
  held.open();
  slow.open();
  await untilStep(runner, 'a', { running: 0, consumers: 0, waiting: 0 });
});

test("a fixed count given to run overrides the step's own scale", async () => {
  const { runner, scaled } = await heldStep({ max: 10, intervalMs: 10 }, { scale: { a: 3 } });
  await runner.publish(items(8));
  await untilStep(runner, 'a', { running: 3, consumers: 3, waiting: 5 });
  expect(scaled).toEqual([]);
});

test('demand that comes and goes does not make the count flap', () => {
  const demand = new Demand({ min: 1, max: 10, intervalMs: 1000, messagesPerConsumer: 1 });
  const readings = [0, 50, 0, 0, 12, 0, 4, 0, 0, 0, 0, 0];
  const counts = readings.map((messages, second) => demand.consumersFor(messages, second * 1000));
  expect(counts).toEqual([1, 10, 10, 10, 10, 10, 10, 10, 10, 4, 4, 1]);
});

test('a saturated step that is told of a message checks at once, and again for the rest of a burst', async () => {
  const sizes = [];
  const ended = new AbortController();
  const silent = { channel: { prefetch: pass, cancel: pass }, consume: () => 'tag', signal: ended.signal };
  let waiting = 0;
  const scaling = { min: 0, max: 10, intervalMs: 1000, messagesPerConsumer: 1 };
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const scaler = new Scaler(silent, scaling, { waiting: () => waiting, onSize: (size) => sizes.push(size) });
  const running = scaler.run(ended.signal);
  await vi.advanceTimersByTimeAsync(200);
  waiting = 1;
  scaler.checkIfSaturated();
  await vi.advanceTimersByTimeAsync(0);
  expect(sizes).toEqual([0, 1]);
  waiting = 10;
  await vi.advanceTimersByTimeAsync(100);
  expect(sizes).toEqual([0, 1, 10]);
  ended.abort();
  await running;
});

test('a broker that is slow to deliver its backlog does not make the count flap', async () => {
  const sizes = [];
  const ended = new AbortController();
  const silent = { channel: { prefetch: pass, cancel: pass }, consume: () => 'tag', signal: ended.signal };
  const onSize = (size) => sizes.push(size) === 20 && ended.abort();
  const scaling = { min: 1, max: 10, intervalMs: 5, messagesPerConsumer: 1 };
  await new Scaler(silent, scaling, { waiting: () => 30, onSize }).run(ended.signal);
  expect(sizes).toEqual(Array(20).fill(10));
});
