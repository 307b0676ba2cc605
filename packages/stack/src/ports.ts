import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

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

const handedOut = new Set<number>();

/** A free loopback port, below those that Linux gives to outgoing connections: it stays free while its server restarts. */
export async function freePort(preferred?: number): Promise<number> {
  let port = preferred;
  while (port === undefined || (await listenError(LOOPBACK, port))) {
    const candidate = randomInt(10_100, 32_768);
    port = handedOut.has(candidate) ? undefined : candidate;
  }
  handedOut.add(port);
  return port;
}
