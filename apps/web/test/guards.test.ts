import { afterAll, expect, test } from 'vitest';
import { newLink, startWeb } from './support/web.ts';

const web = await startWeb({
  REELPIPE_HOST_NAMES: 'https://NAS.example:8443/, *.home.example',
  REELPIPE_TRUST_PROXY: 'loopback',
});
afterAll(web.stop);

const add = (headers, app = web) => app.post('/api/downloads', { text: newLink(), headers });

test.each([
  { origin: 'http://other.example' },
  { origin: 'null' },
  { origin: 'http://127.0.0.1:1' },
  { 'sec-fetch-site': 'cross-site' },
  { 'sec-fetch-site': 'same-site' },
  { host: 'nas.example', origin: 'http://nas.example:8081' },
])('a write with %j is refused', async (headers) => {
  const replies = [await add(headers), await web.delete('/api/cookies', { headers })];
  expect(replies).toMatchObject(Array(2).fill({ status: 403, body: { code: 'cross_site' } }));
});

test.each([
  {},
  { host: 'nas.example:8080', origin: 'http://nas.example:8080' },
  { host: 'nas.example:443', origin: 'https://nas.example' },
  { 'x-forwarded-host': 'nas.example', origin: 'https://nas.example' },
  { 'sec-fetch-site': 'same-origin', origin: 'https://nas.example' },
])('a write with %j is taken', async (headers) => {
  expect((await add(headers)).status).toBe(202);
});

test('the password does not let another site in', async () => {
  await using app = await startWeb({ REELPIPE_PASSWORD: 'secret' });
  expect((await add({ origin: 'http://other.example', authorization: 'Bearer secret' }, app)).status).toBe(403);
  expect((await app.get('/', { headers: { host: 'other.example' } })).status).toBe(403);
});

test.each(['localhost:1', 'a.localhost', '192.168.1.2:8080', '[::1]:8080', 'NAS.example.:80', 'tv.home.example'])(
  'the name %s is known',
  async (host) => {
    expect((await web.get('/api/session', { headers: { host } })).status).toBe(200);
  },
);

test.each([
  { host: 'other.example' },
  { host: '127.0.0.1.other.example' },
  { host: 'myhome.example' },
  { host: 'other.example', 'x-forwarded-host': 'localhost' },
  { 'x-forwarded-host': 'other.example' },
])('%j is refused with the setting that would allow it, but for probes', async (headers) => {
  const refusal = {
    status: 403,
    body: { code: 'unknown_host', detail: expect.stringContaining('REELPIPE_HOST_NAMES') },
  };
  expect([await web.get('/', { headers }), await web.get('/api/downloads', { headers })]).toMatchObject([
    refusal,
    refusal,
  ]);
  expect((await web.get('/healthz', { headers })).status).toBe(200);
});

test('a burst of 200 writes passes', async () => {
  const replies = await Promise.all(Array.from({ length: 200 }, () => add()));
  expect(replies.filter(({ status }) => status !== 202)).toEqual([]);
});

test("past the rate limit a client's writes wait, while its reads and other clients go on", async () => {
  await using app = await startWeb({ REELPIPE_WRITES_PER_MINUTE: '1', REELPIPE_TRUST_PROXY: '127.0.0.1' });
  await add({}, app);
  expect(await add({}, app)).toMatchObject({
    status: 429,
    headers: { 'retry-after': expect.any(String) },
    body: { code: 'rate_limited' },
  });
  expect((await app.get('/api/downloads')).status).toBe(200);
  expect((await add({ 'x-forwarded-for': '192.0.2.1' }, app)).status).toBe(202);
});
