import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LayoutError, pipeline, Postpone, resetStep } from '../src/index.ts';
import { clientOf, gate, item, items, pass, rawChannel, run, uniqueName } from './support/index.ts';
import { untilLength, untilStep, url } from './support/index.ts';

const byNumber = ({ n }) => n;
const keyOf = (n) => `key-${n % 10}`;

test.each([
  ['routing key', ({ n }) => keyOf(n).repeat(100), () => ({})],
  ['header', { header: 'account' }, (n) => ({ headers: { account: keyOf(n) } })],
  ['property', { property: 'correlationId' }, (n) => ({ correlationId: keyOf(n) })],
])(
  'keyed by %s, a key runs one at a time and in order through retries, beside other keys',
  async (_, orderBy, options) => {
    const [done, active, postponed] = [[], [], new Set()];
    const overlap = gate();
    const handler = async ({ n }, { attempt }) => {
      if (active.includes(keyOf(n))) done.push('overlap');
      if (active.push(keyOf(n)) > 1) overlap.open();
      await overlap.wait().then(() => sleep(1));
      active.splice(active.indexOf(keyOf(n)), 1);
      if (n % 7 === 0 && attempt < 3) throw new Error('again');
      if (n % 9 === 0 && !postponed.has(n) && postponed.add(n)) throw new Postpone('later', { delayMs: 10 });
      done.push(n);
    };
    const runner = await run(
      pipeline(uniqueName(), item)
        .step('first', pass, { scale: 1 })
        .step('a', handler, { orderBy, lanes: 4, retry: { attempts: 3, delayMs: 5 } }),
    );
    await Promise.all(items(60).map((message) => runner.publish(message, options(message.n))));
    await untilLength(done, 60);
    expect(Object.groupBy(done, keyOf)).toEqual(Object.groupBy(items(60).map(byNumber), keyOf));
  },
);

test('a message without its key is refused', async () => {
  const client = clientOf(pipeline(uniqueName(), item).step('a', pass, { orderBy: { header: 'account' }, lanes: 1 }));
  await expect(client.publish({ n: 1 })).rejects.toThrow('no order key');
});

test('a heavier lane gets more of the keys', async () => {
  const name = uniqueName();
  await clientOf(pipeline(name, item).step('a', pass, { orderBy: byNumber, lanes: [9, 1] })).publish(items(500));
  const { messageCount } = await (await rawChannel()).checkQueue(`${name}.a.lane.000`);
  expect(messageCount).toBeGreaterThan(420);
  expect(messageCount).toBeLessThan(480);
});

test('lanes spread over the workers as they join, and return when one leaves', async () => {
  let held = gate();
  const definition = pipeline(uniqueName(), item).step('a', () => held.wait(), { orderBy: byNumber, lanes: 6 });
  const runners = [await run(definition), await run(definition), await run(definition)];
  const runningWithAllLanesBusy = async () => {
    held = gate();
    await runners[0].publish(items(40));
    await untilStep(runners[0], 'a', { running: 6 });
    const running = runners.map((runner) => runner.counts().a.running);
    held.open();
    await untilStep(runners[0], 'a', { running: 0, waiting: 0 });
    return running;
  };
  await expect.poll(runningWithAllLanesBusy).toEqual([2, 2, 2]);
  await runners.pop().stop();
  await expect.poll(runningWithAllLanesBusy).toEqual([3, 3]);
});

test('scale caps how many lanes run at once', async () => {
  const runner = await run(
    pipeline(uniqueName(), item).step('a', gate().wait, { orderBy: byNumber, lanes: 4, scale: 2 }),
  );
  await runner.publish(items(40));
  await untilStep(runner, 'a', { running: 2, waiting: 38 });
});

test('a change of lanes is refused, and the procedure that the refusal names works', async () => {
  const name = uniqueName();
  const seen = [];
  const withLanes = (options) => pipeline(name, item).step('a', ({ n }) => void seen.push(n), options);
  const [two, three] = [2, 3].map((lanes) => withLanes({ orderBy: byNumber, lanes }));
  const publisher = clientOf(two);
  await publisher.publish(items(5));
  await publisher.close();

  await expect(run(three)).rejects.toThrow(/has 2 lanes in the broker, and this process asks for 3 lanes.*resetStep/);
  const others = [
    {},
    { orderBy: byNumber, lanes: 1 },
    { orderBy: byNumber, lanes: [1, 2] },
    { orderBy: { header: 'h' }, lanes: 2 },
  ];
  for (const options of others) await expect(run(withLanes(options))).rejects.toThrow(LayoutError);
  const early = clientOf(three);
  await expect(early.publish({ n: 9 })).rejects.toThrow(LayoutError);
  await early.close();
  await expect(resetStep({ url, name, step: 'a' })).rejects.toThrow('is in use');

  const old = await run(two, { graceMs: 60_000 });
  await untilLength(seen, 5);
  await expect(resetStep({ url, name, step: 'a' })).rejects.toThrow('is in use');
  // A busy broker counts a worker's consumers for a while after it has stopped, as it does here.
  await Promise.all([resetStep({ url, name, step: 'a' }), sleep(200).then(() => old.stop())]);
  await (await run(three)).publish(items(5));
  await untilLength(seen, 10);
});
