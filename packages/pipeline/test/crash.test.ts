import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crashingPipeline } from './support/crashing-worker.ts';
import { clientOf, sorted, startWorker, stepStatus, tempFolder, uniqueName } from './support/index.ts';
import { readJournal } from './support/serve.ts';

test.each(['quorum', 'classic'])(
  'on a %s queue, a message that keeps killing its worker fails, and its neighbours do not',
  async (queueType) => {
    const settings = { name: uniqueName(), journal: join(tempFolder(), 'journal'), queueType };
    const client = clientOf(crashingPipeline(settings));
    await client.publish([{ n: 1 }, { n: 2 }, { n: 0 }]);
    let isAlive = false;
    const supervise = () => {
      if (!isAlive) startWorker('crashing-worker.ts', settings).exited.then(() => (isAlive = false));
      isAlive = true;
      return stepStatus(client, 'a');
    };
    const entries = (wanted) => readJournal(settings.journal).filter(({ type }) => type === wanted);
    const progress = async () => ({
      ...(await supervise()),
      done: sorted([...new Set(entries('done').map(({ n }) => n))]),
    });
    await expect.poll(progress).toMatchObject({ failed: 1, waiting: 0, running: 0, done: [1, 2] });

    expect(entries('crash')).toHaveLength(3);
    expect(entries('failed')).toEqual([{ type: 'failed', n: 0, error: 'CrashLimitError' }]);
    expect(entries('done').filter(({ attempt }) => attempt > 1)).toEqual([]);
  },
);
