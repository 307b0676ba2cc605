import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { pipeline } from '../../src/index.ts';
import { note, serve, settings } from './serve.ts';

/** Each worker has a folder that no other reads. `hangsAt` names a step at which this one never finishes. */
export function scratchPipeline({ name, folder, workerId = 'client', hangsAt }) {
  const scratch = join(folder, workerId);
  mkdirSync(scratch, { recursive: true });
  const step = (stepName, work) => async (message) => {
    if (hangsAt?.[message.n ?? message.file] === stepName) await new Promise(() => {});
    const result = work(message);
    note(join(folder, 'journal'), { step: stepName, workerId, message });
    return result;
  };
  const download = ({ n }) => (writeFileSync(join(scratch, String(n)), ''), { file: String(n) });
  const upload = ({ file }) => void readFileSync(join(scratch, file));
  const cleanUp = ({ file }) => rmSync(join(scratch, file));
  return pipeline(name, z.object({ n: z.number() }))
    .step('download', step('download', download), { output: z.object({ file: z.string() }), scale: 1 })
    .step('upload', step('upload', upload), { sameWorkerAs: 'download', scale: 1 })
    .step('cleanup', step('cleanup', cleanUp), { sameWorkerAs: 'upload', whenWorkerGone: 'drop', scale: 1 });
}

if (import.meta.main) await serve(scratchPipeline(settings()), settings());
