import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { BAD_SETTING_EXIT, readSettings, webSettings } from '@reelpipe/runtime';
import { freePort, startTcpProxy } from '@reelpipe/testkit';
import { expect, inject, onTestFinished, test } from 'vitest';
import { clientOf } from './support/web.ts';

function runMain(env) {
  const args = ['--conditions=@reelpipe/source', join(import.meta.dirname, '../src/main.ts')];
  const child = spawn(process.execPath, args, {
    env: { ...inject('servers'), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  return { child, ended: Promise.all([once(child, 'exit').then(([code]) => code), text(child.stderr)]) };
}

test('it waits for a server that is not there yet, leaves a taken port in one line, and stops on SIGTERM', async () => {
  const amqpUrl = inject('servers').REELPIPE_AMQP_URL;
  const broker = await startTcpProxy(Number(new URL(amqpUrl).port));
  onTestFinished(broker.close);
  broker.cut();
  const port = await freePort();
  const { child, ended } = runMain({ REELPIPE_PORT: port, REELPIPE_AMQP_URL: broker.reroute(amqpUrl) });
  const readiness = async () => (await clientOf(`http://127.0.0.1:${port}`).get('/readyz')).status;
  await expect.poll(readiness).toBe(503);
  broker.restore();
  expect(await runMain({ REELPIPE_PORT: port }).ended).toEqual([
    BAD_SETTING_EXIT,
    expect.stringMatching(/^Port \d+ is in use.*\n$/),
  ]);
  await expect.poll(readiness).toBe(200);
  child.kill('SIGTERM');
  expect(await ended).toEqual([0, '']);
});

test.each([
  { REELPIPE_HOST: '::1' },
  { REELPIPE_HOST: 'localhost' },
  { REELPIPE_HOST: '0.0.0.0', REELPIPE_PASSWORD: 'secret' },
  { REELPIPE_HOST: '0.0.0.0', REELPIPE_ALLOW_NO_PASSWORD: 'true' },
  { REELPIPE_HOST: '0.0.0.0', REELPIPE_PUBLISH_HOST: '127.0.0.1' },
])('%j is allowed', (env) => expect(readSettings(webSettings, env).host).toBe(env.REELPIPE_HOST));

test.each([
  [{ REELPIPE_HOST: '0.0.0.0' }, /^REELPIPE_PASSWORD .* REELPIPE_ALLOW_NO_PASSWORD=true/],
  [{ REELPIPE_HOST: '::', REELPIPE_PASSWORD: '' }, /^REELPIPE_PASSWORD/],
  [{ REELPIPE_HOST: '0.0.0.0', REELPIPE_PUBLISH_HOST: '192.168.1.2' }, /^REELPIPE_PASSWORD/],
  [{ REELPIPE_HOST: '127.0.0.1:8080' }, /^REELPIPE_HOST must be/],
  [{ REELPIPE_BASE_PATH: '/a"b' }, /^REELPIPE_BASE_PATH must be/],
  [{ REELPIPE_TRUST_PROXY: 'true' }, /^REELPIPE_TRUST_PROXY must be/],
  [{ REELPIPE_HOST_NAMES: '*' }, /^REELPIPE_HOST_NAMES must be/],
])('%j is refused', (env, message) => expect(() => readSettings(webSettings, env)).toThrow(message));
