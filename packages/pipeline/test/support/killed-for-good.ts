import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { clientOf, items, queueExists, sorted, startWorker, tempFolder, uniqueName, untilStep } from './index.ts';
import { scratchPipeline } from './scratch-worker.ts';
import { readJournal } from './serve.ts';

/** Leaves a killed worker, `doomed`, with job 0 pinned at cleanup and jobs 1 to 3 pinned at upload. */
export async function killWorkerWithPinnedJobs(options) {
  const shared = { name: uniqueName(), folder: tempFolder(), ...options };
  const client = clientOf(scratchPipeline(shared));
  const doomed = startWorker('scratch-worker.ts', {
    ...shared,
    workerId: 'doomed',
    hangsAt: { 0: 'cleanup', 1: 'upload' },
  });
  await client.publish(items(4));
  await untilStep(client, 'upload', { running: 1, waiting: 2 });
  await untilStep(client, 'cleanup', { running: 1 });
  await untilStep(client, 'download', { running: 0 });
  await doomed.kill();
  const jobsDone = (step, workerId) =>
    sorted(
      readJournal(join(shared.folder, 'journal'))
        .filter((entry) => entry.step === step && entry.workerId === workerId)
        .map(({ message }) => Number(message.n ?? message.file)),
    );
  return {
    ...shared,
    client,
    jobsDone,
    start: (workerId) => startWorker('scratch-worker.ts', { ...shared, workerId }),
  };
}

export async function checkKilledForGood(options) {
  const { name, folder, client, jobsDone, start } = await killWorkerWithPinnedJobs(options);
  await untilStep(client, 'upload', { running: 0, waiting: 3 });
  start('heir');

  // The poll gives up after 60 s.
  await expect.poll(() => jobsDone('cleanup', 'heir')).toEqual([1, 2, 3]);
  expect(jobsDone('download', 'heir')).toEqual([1, 2, 3]);
  expect(readdirSync(join(folder, 'heir'))).toEqual([]);
  for (const step of ['upload', 'cleanup']) {
    await expect.poll(() => queueExists(`${name}.${step}.worker.doomed`), { interval: 500 }).toBe(false);
    await untilStep(client, step, { waiting: 0, running: 0, failed: 0 });
  }
}
