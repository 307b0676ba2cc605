import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { pipeline } from '../../src/index.ts';
import { note, readJournal, serve, settings } from './serve.ts';

/** Message 0 kills its process. The others outlast its first two crashes, which therefore take them along. */
export function crashingPipeline({ name, journal, queueType }) {
  const crashes = () => readJournal(journal).filter(({ type }) => type === 'crash').length;
  const handler = async ({ n }, { attempt }) => {
    if (n === 0) {
      note(journal, { type: 'crash' });
      process.kill(process.pid, 'SIGKILL');
    }
    while (crashes() < 2) await sleep(20);
    note(journal, { type: 'done', n, attempt });
  };
  const onFailed = ({ n }, error) => note(journal, { type: 'failed', n, error: error.name });
  return pipeline(name, z.object({ n: z.number() })).step('a', handler, {
    queueType,
    scale: 3,
    crashLimit: 3,
    onFailed,
  });
}

if (import.meta.main) await serve(crashingPipeline(settings()), settings());
