import { DEFAULT_OPTIONS } from '@reelpipe/contracts';
import { downloadId } from '@reelpipe/data';
import { startTcpProxy } from '@reelpipe/testkit';
import { expect, inject, onTestFinished, test } from 'vitest';
import { startRegister, store } from '../support/library.ts';
import { newLink, startWeb } from '../support/web.ts';

const UNAVAILABLE = { status: 503, headers: { 'retry-after': '2' }, body: { code: 'unavailable' } };

/** The app, reaching one of its servers through a proxy that can fail. */
async function startBehindProxy(setting) {
  const url = inject('servers')[setting];
  const proxy = await startTcpProxy(Number(new URL(url).port));
  const web = await startWeb({ [setting]: proxy.reroute(url) });
  onTestFinished(async () => {
    proxy.restore();
    await web.stop();
    await proxy.close();
  });
  return { web, proxy, readiness: async () => (await web.get('/readyz')).body };
}

test.each(['cut', 'freeze'])('with the broker %s, a link gets 503 and does not show as queued', async (fault) => {
  const { web, proxy, readiness } = await startBehindProxy('REELPIPE_AMQP_URL');
  const url = newLink();
  proxy[fault]();
  const [added, status, metrics] = await Promise.all([
    web.post('/api/downloads', { text: url }),
    web.get('/api/status'),
    web.get('/metrics'),
  ]);
  expect([added, status]).toMatchObject([UNAVAILABLE, UNAVAILABLE]);
  expect(metrics.body).toContain('reelpipe_broker_up 0');
  expect((await web.get(`/api/downloads/${downloadId(url, DEFAULT_OPTIONS)}`)).status).toBe(404);
  await expect.poll(readiness).toMatchObject({ status: 503, detail: expect.stringContaining('RabbitMQ') });
  expect([(await web.get('/healthz')).status, (await web.get('/api/downloads')).status]).toEqual([200, 200]);

  proxy.restore();
  await expect.poll(readiness).toEqual({ status: 'ok' });
  expect((await web.post('/api/downloads', { text: url })).status).toBe(202);
});

test('without Redis the app is degraded, and still lists and accepts', async () => {
  const { web, proxy, readiness } = await startBehindProxy('REELPIPE_REDIS_URL');
  const { id } = await store(web);
  proxy.cut();
  await expect.poll(readiness).toEqual({ status: 'degraded' });
  expect((await web.get('/api/downloads?limit=1')).body.items).toMatchObject([{ id }]);
  expect((await web.post('/api/downloads', { text: newLink() })).status).toBe(202);
});

test('without MongoDB the app is not ready, and what needs it gets 503', async () => {
  const { web, proxy, readiness } = await startBehindProxy('REELPIPE_MONGODB_URL');
  proxy.cut();
  expect(await Promise.all([readiness(), web.get('/api/downloads?q=a')])).toMatchObject([
    { status: 503, detail: expect.stringContaining('MongoDB') },
    UNAVAILABLE,
  ]);
});

test.each(['REELPIPE_MONGODB_URL', 'REELPIPE_REDIS_URL'])('without %s a long list goes to the broker', async (name) => {
  const { web, proxy } = await startBehindProxy(name);
  proxy.cut();
  await using register = await startRegister();
  const { body } = await web.post('/api/downloads', { json: { urls: Array.from({ length: 101 }, newLink) } });
  expect(body.accepted).toHaveLength(101);
  await expect.poll(() => body.accepted.flatMap(({ id }) => register.typesFor(id))).toHaveLength(101);
});

test('without the file store the app is not ready, and media gets 503', async () => {
  const { web, proxy, readiness } = await startBehindProxy('REELPIPE_S3_URL');
  const { id, playUrl } = await store(web, {}, { video: 'v' });
  proxy.cut();
  expect(await readiness()).toMatchObject({ status: 503, detail: expect.stringContaining('S3') });
  expect([await web.get(playUrl), await web.get(`/api/archive?ids=${id}`)]).toMatchObject([UNAVAILABLE, UNAVAILABLE]);
});

test('a file store that fails mid-stream cuts the reply short', async () => {
  const { web, proxy } = await startBehindProxy('REELPIPE_S3_URL');
  const { playUrl } = await store(web, {}, { video: Buffer.alloc(48 * 2 ** 20) });
  const response = await fetch(web.origin + playUrl);
  proxy.cut();
  await expect(response.arrayBuffer()).rejects.toThrow('terminated');
});
