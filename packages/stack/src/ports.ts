import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { StackError } from './stack-error.ts';

export const LOOPBACK = '127.0.0.1';
const MAX_TRIES = 1000;

/** Why nothing can listen there, or null when something can. */
export async function listenError(host: string, port: number): Promise<NodeJS.ErrnoException | null> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    return error as NodeJS.ErrnoException;
  }
  await once(server.close(), 'close');
  return null;
}

/** RabbitMQ will not start if its distribution port is taken on any address, though it then listens on one. */
const ANY_ADDRESS = '0.0.0.0';

/** A server takes seconds to bind its port. Until this process ends, an abstract socket keeps other stacks off it. */
function reserve(port: number): Promise<boolean> {
  const lock = createServer((socket) => socket.destroy()).unref();
  return once(lock.listen(`\0reelpipe-port-${port}`), 'listening').then(
    () => true,
    () => false,
  );
}

/** A free port, below those that Linux gives to outgoing connections: it stays free while its server restarts. */
export async function freePort(preferred?: number): Promise<number> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const port = (tries === 0 ? preferred : undefined) ?? randomInt(10_100, 32_768);
    if ((await reserve(port)) && !(await listenError(ANY_ADDRESS, port))) return port;
  }
  throw new StackError('No free port was found from 10100 to 32767.');
}
