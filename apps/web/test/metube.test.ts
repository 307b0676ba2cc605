import { DEFAULT_OPTIONS } from '@reelpipe/contracts';
import { downloadId } from '@reelpipe/data';
import { afterAll, expect, test } from 'vitest';
import { newLink, startWeb } from './support/web.ts';

const REELPIPE_ALLOW_ORIGINS = 'https://Listed.example/, moz-extension://*';
const [web, locked] = await Promise.all([
  startWeb({ REELPIPE_ALLOW_ORIGINS }),
  startWeb({ REELPIPE_ALLOW_ORIGINS, REELPIPE_PASSWORD: 'secret' }),
]);
afterAll(() => Promise.all([web.stop(), locked.stop()]));

const add = (app, headers, fields) =>
  app.post('/add', { text: JSON.stringify({ url: newLink(), ...fields }), headers });

test.each([
  [{}, {}],
  [{ quality: 'best', format: 'any', folder: null, auto_start: true }, {}],
  [{ quality: null, format: null }, {}],
  [{ quality: '720', format: 'mp4' }, { maxHeight: 720 }],
  [{ quality: 480 }, { maxHeight: 480 }],
  [{ quality: 'audio' }, { media: 'audio' }],
  [
    { quality: '128', format: 'M4A' },
    { media: 'audio', audioFormat: 'm4a' },
  ],
  [{ format: 'flac' }, { media: 'audio' }],
  [{ download_type: 'audio', format: 'any' }, { media: 'audio' }],
])('%j asks for %j', async (fields, chosen) => {
  const url = newLink();
  const options = { ...DEFAULT_OPTIONS, ...chosen };
  expect(await add(web, {}, { url, ...fields })).toMatchObject({ status: 200, body: { status: 'ok' } });
  expect((await web.get(`/api/downloads/${downloadId(url, options)}`)).body).toMatchObject({
    state: 'queued',
    options,
  });
});

test.each(['application/json', 'application/x-www-form-urlencoded', ''])(
  'JSON is read under the type "%s"',
  async (type) => {
    expect((await add(web, { 'content-type': type })).body).toEqual({ status: 'ok' });
  },
);

test.each([
  { url: 'nonsense' },
  { url: 'http://127.0.0.1/a' },
  { url: null },
  { quality: 'fine' },
  { format: 'thumbnail' },
])('%j is an error within a 200', async (fields) => {
  expect(await add(web, {}, fields)).toMatchObject({ status: 200, body: { status: 'error', msg: expect.any(String) } });
});

test.each(['https://listed.example', 'moz-extension://1234-abcd'])(
  'the listed origin %s may add and read the reply, and do no more',
  async (origin) => {
    const allowed = { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
    expect(await web.options('/add', { headers: { origin } })).toMatchObject({ status: 204, headers: allowed });
    expect(await add(web, { origin })).toMatchObject({ headers: allowed, body: { status: 'ok' } });
    expect((await web.post('/api/downloads', { text: newLink(), headers: { origin } })).status).toBe(403);
    expect((await add(locked, { origin })).status).toBe(401);
  },
);

test('any other origin needs a token, and a cookie is not one', async () => {
  const origin = 'https://other.example';
  const refusal = { status: 403, body: { detail: expect.stringContaining('REELPIPE_ALLOW_ORIGINS') } };
  expect(await add(web, { origin })).toMatchObject(refusal);
  expect(await add(web, { origin, authorization: 'Bearer anything' })).toMatchObject(refusal);

  const [cookie] = (await locked.post('/api/session', { json: { password: 'secret' } })).headers['set-cookie'];
  const { token } = (await locked.post('/api/tokens', { json: { name: 'bookmarklet' }, headers: { cookie } })).body;
  expect(await add(locked, { origin, cookie })).toMatchObject(refusal);
  expect((await add(locked, { origin, cookie, authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await locked.options('/add', { headers: { origin } })).headers['access-control-allow-headers']).toContain(
    'Authorization',
  );
  expect((await add(locked, { origin, authorization: `Bearer ${token}` })).body).toEqual({ status: 'ok' });
});
