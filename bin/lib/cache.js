import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './run.js';

export const cacheFolder = () => resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'reelpipe');

/** @param {(string | Buffer)[]} parts */
export function digest(...parts) {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 16);
}

/**
 * Does `work` unless the file `stamp` says that it was completed for `version`. Of several starts at once, one works
 * and the others wait.
 * @param {string} stamp
 * @param {string} version
 * @param {() => Promise<void>} work
 */
export async function ensureDone(stamp, version, work) {
  const isDone = async () => existsSync(stamp) && (await readFile(stamp, 'utf8')) === version;
  if (await isDone()) return;
  const lock = await acquireLock(stamp);
  try {
    if (await isDone()) return;
    if (existsSync(stamp)) await writeFile(stamp, '');
    await work();
    await mkdir(dirname(stamp), { recursive: true });
    // A power cut must not leave the stamp without the files that it vouches for.
    await run('/bin/sync', ['--file-system', dirname(stamp)], { stdio: 'ignore' }).catch(() => undefined);
    await writeFile(stamp, version);
  } finally {
    lock.close();
  }
}

/**
 * An abstract socket, which no crash can leave behind.
 * @param {string} name
 */
async function acquireLock(name) {
  for (let tries = 0; ; tries++) {
    const lock = createServer();
    try {
      await once(lock.listen(`\0reelpipe-setup-${digest(name)}`), 'listening');
      return lock;
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE') throw error;
      if (tries === 0) console.error('Waiting for another start to finish setting up…');
      await sleep(250);
    }
  }
}
