import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SettingError } from '@reelpipe/runtime';

/** Longer than proxies keep an idle connection, so that they never send on one that we are closing. */
const KEEP_ALIVE_MS = 95_000;
/** Time for requests under way to end. A player asks again for a stream that was cut. */
const GRACE_MS = 5000;

export interface Listener {
  port: number;
  close(): Promise<void>;
}

export async function listen(app: RequestListener, { host, port }: { host: string; port: number }): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, app);
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    throw new SettingError(whyNot((cause as NodeJS.ErrnoException).code, host, port), { cause });
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const cutOff = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(cutOff);
    },
  };
}

function whyNot(code: string | undefined, host: string, port: number): string {
  if (code === 'EADDRINUSE') return `Port ${port} is in use by another program. Stop that, or set REELPIPE_PORT.`;
  if (code === 'EACCES') return `This user may not listen on port ${port}. Set REELPIPE_PORT to 1024 or higher.`;
  return `REELPIPE_HOST must be an address of this machine: listening on ${host} failed with ${code ?? 'an error'}.`;
}
