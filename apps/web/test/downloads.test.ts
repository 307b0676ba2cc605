import { afterAll, expect, test } from 'vitest';
import { startRegister, store } from './support/library.ts';
import { startWeb } from './support/web.ts';

const web = await startWeb();
afterAll(web.stop);

const UNKNOWN = 'f'.repeat(20);

test('an unchanged list is a 304, also to fetch, and a changed one is not', async () => {
  const { id } = await store(web, { title: 'Zebrafinch' });
  const url = `${web.origin}/api/downloads?q=zebrafinch&state=&cursor=`;
  const first = await fetch(url);
  expect(await first.json()).toMatchObject({ items: [{ id }], total: 1, nextCursor: null });
  const again = () => fetch(url, { headers: { 'if-none-match': first.headers.get('etag') } });
  expect((await again()).status).toBe(304);
  await store(web, { title: 'Zebrafinch, again' });
  expect((await again()).status).toBe(200);
});

test('search words and filters stay text', async () => {
  const { id } = await store(web, { title: 'Kiwi (.*) $where' });
  await store(web, { title: 'Kiwi plain' });
  const found = await web.get(`/api/downloads?${new URLSearchParams({ q: 'kiwi (.*)', 'q[$ne]': 'x' })}`);
  expect(found.body.items).toMatchObject([{ id }]);
  for (const query of ['limit=201', 'limit=x', 'state={"$ne":1}', 'q=a&q=b', 'cursor=1', 'playlist=1'])
    expect(await web.get(`/api/downloads?${query}`)).toMatchObject({ status: 400, body: { code: 'invalid_request' } });
});

test("commands reach the worker in order, and a merged link's go to its twin", async () => {
  await using register = await startRegister();
  const { id } = await store(web);
  const merged = await store(web);
  await web.data.downloads.change(merged.id, () => ({
    id: merged.id,
    state: 'deleted',
    mergedInto: id,
    commandAt: 0,
  }));
  const replies = [
    await web.post(`/api/downloads/${id}/cancel`),
    await web.post(`/api/downloads/${id}/retry`),
    await web.delete(`/api/downloads/${merged.id}`),
  ];
  expect(replies).toMatchObject(Array(3).fill({ status: 202, body: { id } }));
  await expect.poll(() => register.typesFor(id)).toEqual(['cancel', 'retry', 'delete']);
});

test('a bulk command goes once to each known id, or to all that failed with a code', async () => {
  await using register = await startRegister();
  const failed = (code) => store(web, { state: 'failed', error: { code, message: 'No.' } });
  const [walled, gone] = [await failed('login_required'), await failed('not_found')];
  const bulk = (json) => web.post('/api/downloads/bulk', { json });
  expect(await bulk({ action: 'retry', errorCode: 'login_required' })).toMatchObject({
    status: 202,
    body: { count: 1 },
  });
  expect((await web.get(`/api/downloads/${walled.id}`)).body.state).toBe('queued');
  expect((await bulk({ action: 'delete', ids: [walled.id, gone.id, gone.id, UNKNOWN] })).body).toEqual({ count: 2 });
  expect((await bulk({ action: 'cancel', ids: [] })).body).toEqual({ count: 0 });
  expect((await bulk({ action: 'delete', errorCode: 'not_found' })).status).toBe(400);
  await expect
    .poll(() => [walled, gone].map(({ id }) => register.typesFor(id)))
    .toEqual([['retry', 'delete'], ['delete']]);
});

test.each([
  ['get', `/api/downloads/${UNKNOWN}`, 404, 'not_found'],
  ['get', '/api/downloads/nonsense', 404, 'not_found'],
  ['post', `/api/downloads/${UNKNOWN}/cancel`, 404, 'not_found'],
  ['post', `/api/downloads/${UNKNOWN}/retry`, 404, 'not_found'],
  ['delete', `/api/downloads/${UNKNOWN}`, 404, 'not_found'],
  ['get', '/api/nothing', 404, 'not_found'],
  ['get', '/api/downloads/%E0', 400, 'invalid_request'],
  ['put', '/api/downloads', 405, 'method_not_allowed'],
])('%s %s is a %i problem', async (method, path, status, code) => {
  expect(await web[method](path)).toMatchObject({ status, body: { status, code } });
});
