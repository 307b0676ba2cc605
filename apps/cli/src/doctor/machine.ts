import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { freeBytes, readSettings, webSettings, workerSettings } from '@reelpipe/runtime';
import { AVX_ADVICE } from '@reelpipe/stack';
import { z } from 'zod';
import { formatBytes } from '../output.ts';
import { check, type Finding, type Verdict } from './finding.ts';

export function checkMachine(env: NodeJS.ProcessEnv): Promise<Finding>[] {
  const { minFreeSpace, scratchDir, storageDir } = workerSettings.shape;
  return [
    check('settings', 'Correct it, and start Reelpipe again.', () => {
      for (const schema of [webSettings, workerSettings]) readSettings(schema, env);
      return 'valid';
    }),
    check('processor', AVX_ADVICE, async () => judgeProcessor(await readFile('/proc/cpuinfo', 'utf8'))),
    check('disk', 'Delete some downloads, free space, or lower REELPIPE_MIN_FREE_SPACE.', async () => {
      const settings = readSettings(z.object({ minFreeSpace, scratchDir, storageDir }), env);
      const folders = [settings.scratchDir, settings.storageDir ?? []].flat();
      const free = Math.min(
        ...(await Promise.all(folders.map((folder) => freeBytes(nearestExisting(resolve(folder)))))),
      );
      if (free < settings.minFreeSpace) throw new Error(`Only ${formatBytes(free)} is free, so downloads pause.`);
      return `${formatBytes(free)} free`;
    }),
  ];
}

/** A warning at most: MongoDB may be an older one, or on another machine. */
export function judgeProcessor(cpuinfo: string): Verdict {
  const x86Flags = /^flags\s*:(.*)$/m.exec(cpuinfo)?.[1]?.split(' ');
  if (!x86Flags || x86Flags.includes('avx')) return 'can run MongoDB';
  return { state: 'warning', detail: 'no AVX', fix: AVX_ADVICE };
}

const nearestExisting = (folder: string): string => (existsSync(folder) ? folder : nearestExisting(dirname(folder)));
