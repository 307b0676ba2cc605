import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { configureServers, openSupervisor, SERVER_NAMES } from '@reelpipe/stack';
import type { Program, ServerName, Supervised } from '@reelpipe/stack';

/** Only the started servers' settings are present. */
export type ServerEnv = Record<
  `REELPIPE_${'AMQP_URL' | 'MONGODB_URL' | 'REDIS_URL' | 'S3_URL' | 'S3_ACCESS_KEY' | 'S3_SECRET_KEY'}`,
  string
>;

export interface Servers {
  env: ServerEnv;
  /** Ends it with SIGKILL. It stays down. */
  kill(name: ServerName): Promise<void>;
  /** Starts a killed server on the same port and data, and waits until it answers. */
  start(name: ServerName): Promise<void>;
  /** Resolves to what it printed. */
  rabbitmqctl(...args: string[]): Promise<string>;
  /** Ends every server and removes its data. */
  stop(): Promise<void>;
}

/** The real servers, on loopback, in a folder of their own. */
export async function startServers(names: readonly ServerName[] = SERVER_NAMES): Promise<Servers> {
  const home = await mkdtemp(join(tmpdir(), 'reelpipe-servers-'));
  const supervisor = await openSupervisor(home, console.error);
  const { programs, settings } = await configureServers(home, names);
  const running = new Map<ServerName, Supervised>();

  function program(name: ServerName): Program {
    const found = programs.find((candidate) => candidate.name === name);
    if (!found) throw new Error(`${name} is not one of these servers`);
    return found;
  }

  async function start(name: ServerName): Promise<void> {
    const server = running.get(name) ?? supervisor.start(program(name));
    running.set(name, server);
    await server.ready;
  }

  // A failed start keeps its folder, for the log that the error names.
  await Promise.all(names.map(start)).catch(async (error: unknown) => {
    await supervisor.close();
    throw error;
  });
  return {
    env: settings as ServerEnv,
    start,
    async kill(name) {
      await running.get(name)?.stop('SIGKILL');
      running.delete(name);
    },
    async rabbitmqctl(...args) {
      return (await promisify(execFile)('rabbitmqctl', args, { env: program('rabbitmq').env })).stdout;
    },
    async stop() {
      await supervisor.close();
      await rm(home, { recursive: true, force: true });
    },
  };
}
