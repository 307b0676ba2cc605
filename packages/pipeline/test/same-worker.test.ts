import { expect, test } from 'vitest';
import { pipeline, RetryLater, sendTo } from '../src/index.ts';
import { clientOf, fail, gate, item, items, pass, queueExists, record, run } from './support/index.ts';
import { uniqueName, untilLength, untilStep } from './support/index.ts';
import { checkKilledForGood, killWorkerWithPinnedJobs } from './support/killed-for-good.ts';

test('a pinned step runs where its anchor ran, after a retry, a replay or an unpinned step between', async () => {
  const name = uniqueName();
  const [anchors, followers] = [{}, {}];
  const both = gate();
  const definitionFor = (workerId) =>
    pipeline(name, item)
      .step('anchor', ({ n }) => {
        anchors[n] = workerId;
        if (new Set(Object.values(anchors)).size === 2) both.open();
        return both.wait();
      })
      .step('between', pass)
      .step(
        'follower',
        ({ n }, { attempt, replayed }) => {
          if (n % 3 === 1 && attempt === 1) throw new RetryLater('busy', { delayMs: 10 });
          if (n % 3 === 2 && !replayed) throw new Error('no');
          followers[n] = workerId;
        },
        { sameWorkerAs: 'anchor' },
      );
  const [runner] = await Promise.all(['one', 'two'].map((workerId) => run(definitionFor(workerId), { workerId })));
  await runner.publish(items(30));
  await untilStep(runner, 'follower', { failed: 10 });
  await runner.failed.replay('follower');
  await expect.poll(() => Object.keys(followers)).toHaveLength(30);
  expect(followers).toEqual(anchors);
});

test('with a worker killed for good, its jobs restart elsewhere, its clean-ups are dropped and its queues go', () =>
  checkKilledForGood({ workerGoneMs: 1500 }));

test('a worker that restarts under its id picks up its pinned messages', async () => {
  const { jobsDone, start } = await killWorkerWithPinnedJobs({ workerGoneMs: 600_000 });
  await start('bystander').ready;
  start('doomed');
  await expect.poll(() => jobsDone('cleanup', 'doomed')).toEqual([0, 1, 2, 3]);
  expect(jobsDone('download', 'doomed')).toEqual([0, 1, 2, 3]);
  expect(jobsDone('download', 'bystander')).toEqual([]);
});

test('a live worker keeps its backlog while a gone one loses its queue, and a late replay then restarts', async () => {
  const name = uniqueName();
  const held = gate();
  const anchored = [];
  const definitionFor = (workerId, follow) =>
    pipeline(name, item)
      .step('anchor', ({ n }) => void anchored.push(`${n} on ${workerId}`), { scale: 1 })
      .step('follower', follow, { sameWorkerAs: 'anchor', scale: 1 });
  const start = (workerId, follow) => run(definitionFor(workerId, follow), { workerId, workerGoneMs: 1500 });
  const gone = await start('gone', () => fail(new Error('no')));
  await gone.publish({ n: 9 });
  await untilStep(gone, 'follower', { failed: 1, running: 0 });
  await gone.stop();

  const live = await start('live', held.wait);
  const orphaned = record(live, 'orphaned');
  await live.publish(items(3));
  await expect.poll(() => queueExists(`${name}.follower.worker.gone`), { interval: 500 }).toBe(false);
  await live.failed.replay('follower');
  await untilStep(live, 'follower', { running: 1, waiting: 3 });
  expect(anchored).toEqual(['9 on gone', '0 on live', '1 on live', '2 on live', '9 on live']);
  await expect.poll(() => orphaned).toMatchObject([{ step: 'follower', workerId: 'gone', action: 'restart' }]);
});

test('a stopping worker finishes its pinned messages, those that its running ones produce too', async () => {
  const [anchor, follower] = [gate(), gate()];
  const done = [];
  const definition = pipeline(uniqueName(), item)
    .step('anchor', ({ n }) => (n === 3 ? anchor.wait() : undefined), { scale: 1 })
    .step('follower', follower.wait, { sameWorkerAs: 'anchor', scale: 1 })
    .step('last', ({ n }) => void done.push(n), { sameWorkerAs: 'anchor', scale: 1 });
  const client = clientOf(definition);
  const runner = await run(definition, { graceMs: 60_000 });
  await client.publish(items(4));
  await untilStep(client, 'follower', { running: 1, waiting: 2 });
  await untilStep(client, 'anchor', { running: 1, waiting: 0 });
  const stopped = runner.stop();
  anchor.open();
  follower.open();
  await stopped;
  expect(done).toEqual([0, 1, 2, 3]);
});

test('a pinned step can send its job back to the anchor', async () => {
  const visits = [];
  const runner = await run(
    pipeline(uniqueName(), item)
      .step('anchor', () => void visits.push('anchor'))
      .step('follower', (message) => (visits.push('follower') === 2 ? sendTo('anchor', message) : undefined), {
        sameWorkerAs: 'anchor',
      }),
  );
  await runner.publish({ n: 1 });
  await untilLength(visits, 4);
  expect(visits).toEqual(['anchor', 'follower', 'anchor', 'follower']);
});
