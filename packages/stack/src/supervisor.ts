import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { homeKey, lockHome } from './home.ts';
import { killMarked } from './marked-processes.ts';
import { Supervised, type Program } from './supervised.ts';

export interface Supervisor {
  start(program: Program): Supervised;
  /** Kills whatever still runs, and releases the folder. */
  close(): Promise<void>;
}

const REAPER = join(import.meta.dirname, `reaper${extname(import.meta.filename)}`);

/** Takes over `home`, ending whatever an earlier supervisor left running there. */
export async function openSupervisor(home: string, report: (message: string) => void): Promise<Supervisor> {
  await mkdir(home, { recursive: true, mode: 0o700 });
  const unlock = await lockHome(home);
  await killMarked(`${homeKey(home)}/`);
  await rm(join(home, 'run'), { recursive: true, force: true });
  for (const folder of ['run', 'logs']) await mkdir(join(home, folder), { recursive: true, mode: 0o700 });

  const mark = `${homeKey(home)}/${randomUUID()}/`;
  // The shell waits, at almost no cost, for its input to close, which happens however this process dies.
  const watchdog = spawn('/bin/sh', ['-c', 'read _; exec "$@"', 'reelpipe-watchdog', process.execPath, REAPER, mark], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const watchdogEnded = once(watchdog, 'exit');
  const started: Supervised[] = [];

  return {
    start(program) {
      const supervised = new Supervised(program, { home, mark, report });
      started.push(supervised);
      return supervised;
    },
    async close() {
      await Promise.all(started.map((supervised) => supervised.stop('SIGKILL')));
      watchdog.kill('SIGKILL');
      await watchdogEnded;
      await rm(join(home, 'run'), { recursive: true, force: true });
      unlock();
    },
  };
}
