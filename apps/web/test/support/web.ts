import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createLogger, readSettings, serverSettings, webSettings } from '@reelpipe/runtime';
import { inject, vi } from 'vitest';
import { createApp } from '../../src/app.ts';
import { listen } from '../../src/listen.ts';
import { closeServices, openServices } from '../../src/services.ts';

/** Nothing fetches these: no test here runs a download. */
export const newLink = () => `https://videos.example/${randomUUID()}`;

/** Sends exactly these headers, which fetch does not. */
export async function call(origin, method, path, { json, text, headers } = {}) {
  const type = json === undefined ? text !== undefined && 'text/plain' : 'application/json';
  const outgoing = request(origin, { method, path, headers: { ...(type && { 'content-type': type }), ...headers } });
  const [response] = await once(outgoing.end(text ?? JSON.stringify(json)), 'response');
  const bytes = await buffer(response);
  const isJson = bytes.length > 0 && /json/.test(response.headers['content-type']);
  return {
    status: response.statusCode,
    headers: response.headers,
    bytes,
    body: isJson ? JSON.parse(bytes) : bytes.toString(),
  };
}

export const clientOf = (origin) =>
  Object.fromEntries(
    ['get', 'head', 'post', 'put', 'patch', 'delete', 'options'].map((method) => [
      method,
      (path, options) => call(origin, method, path, options),
    ]),
  );

/** The app in this process, on the shared servers. */
export async function startWeb(settings = {}) {
  const env = { ...inject('servers'), ...settings };
  const logs = [];
  const logger = createLogger('web', 'info', { write: (line) => logs.push(JSON.parse(line)) });
  const services = openServices(readSettings(webSettings, env), readSettings(serverSettings, env), logger);
  const server = await listen(createApp(services, join(import.meta.dirname, 'page')), { host: '127.0.0.1', port: 0 });
  const origin = `http://127.0.0.1:${server.port}`;
  const client = clientOf(origin);
  await vi.waitUntil(async () => (await client.get('/readyz')).body.status === 'ok', { timeout: 60_000 });
  async function stop() {
    await server.close();
    await closeServices(services);
  }
  return { ...client, ...services, origin, port: server.port, logs, stop, [Symbol.asyncDispose]: stop };
}
