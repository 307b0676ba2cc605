import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { pipeline } from '../../src/index.ts';
import { note, serve, settings } from './serve.ts';

export function orderedPipeline({ name, journal, workerId }) {
  const handler = async ({ key, sequence }, { attempt }) => {
    note(journal, { type: 'start', key, sequence, workerId });
    await sleep(2);
    if ((key + sequence) % 37 === 0 && attempt === 1) throw new Error('again');
    note(journal, { type: 'done', key, sequence, workerId });
  };
  return pipeline(name, z.object({ key: z.number(), sequence: z.number() })).step('apply', handler, {
    orderBy: ({ key }) => key,
    lanes: 12,
    retry: { attempts: 2, delayMs: 10 },
  });
}

if (import.meta.main) await serve(orderedPipeline(settings()), settings());
