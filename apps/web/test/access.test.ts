// Generated from the OpenAPI document, so a route is covered from the moment that it exists.
import { randomBytes, randomUUID } from 'node:crypto';
import { ROLES } from '@reelpipe/contracts';
import { afterAll, expect, test } from 'vitest';
import { ruleOf, RULES } from '../src/guards/rules.ts';
import { store } from './support/library.ts';
import { bearer, firstAdmin, newPerson, newToken, PASSWORD } from './support/people.ts';
import { newLink, startWeb } from './support/web.ts';

const web = await startWeb({ REELPIPE_PASSWORD: PASSWORD, REELPIPE_WRITES_PER_MINUTE: '100000' });
afterAll(web.stop);

const { paths } = (await web.get('/api/openapi.json', { headers: firstAdmin })).body;
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { operationId: name }]) => ({ name, method, path, ...ruleOf(name) })),
);
const namesOf = (isWanted) => operations.filter(isWanted).map(({ name }) => name);

const callers = [{ label: 'a stranger' }, { label: 'the first admin', role: 'admin', headers: firstAdmin }];
for (const role of ROLES) {
  const person = await newPerson(web, role);
  callers.push({ label: role, role, person, headers: person.headers });
  for (const scope of ['api', 'feed']) {
    const { token } = await newToken(web, person, { scope });
    callers.push({ label: `${role}'s ${scope} token`, role, person, scope, headers: bearer(token) });
  }
}

/** Whatever a route answers once it has let the caller in, such as 404 for a thing that does not exist, is "in". */
async function outcomeOf({ method, path }, { headers }) {
  const { status } = await web[method](path.replace(/\{\w+\}/g, 'f'.repeat(20)), { headers });
  return [401, 403, 500].includes(status) ? status : 'in';
}

function expectedOf({ role, tokens }, caller) {
  if (!caller.role) return 401;
  const mayUseToken = !caller.scope || tokens.includes(caller.scope);
  return mayUseToken && ROLES.indexOf(caller.role) >= ROLES.indexOf(role) ? 'in' : 403;
}

test('every route has a rule in guards/rules.ts', () => {
  expect(namesOf(({ name }) => !Object.hasOwn(RULES, name))).toEqual([]);
});

test("a route without a rule would be the admin's alone", () => {
  expect(ruleOf('forgotten').role).toBe('admin');
});

test.each(operations.filter(({ role }) => role !== 'anyone'))('$method $path keeps to its rule', async (operation) => {
  const outcomes = {};
  for (const caller of callers) outcomes[caller.label] = await outcomeOf(operation, caller);
  expect(outcomes).toEqual(Object.fromEntries(callers.map((caller) => [caller.label, expectedOf(operation, caller)])));
});

const member = callers.find(({ label }) => label === 'member');
const viewer = callers.find(({ label }) => label === 'viewer');

/** A finished download, one in the trash, and a subscription. Each route gets fresh ones, since many change them. */
async function thingsOf({ id: owner, headers }, sharedWith = []) {
  const fields = { title: `Secret ${randomUUID()}`, owners: [owner], shares: { [owner]: sharedWith } };
  const channel = { id: randomBytes(10).toString('hex'), name: fields.title };
  const download = await store(web, { ...fields, channel }, { video: 'v', audio: 'a', image: 'i' });
  const { id: trashed } = await store(web, fields);
  await web.data.downloads.change(trashed, (record) => ({
    ...{ id: trashed, commandAt: 0, state: 'deleted', mergedInto: null },
    trashed: { record, at: new Date(), by: { kind: 'person', id: null, name: null }, positions: {} },
  }));
  const json = { url: newLink(), name: fields.title, paused: true };
  const subscription = (await web.post('/api/subscriptions', { json, headers })).body.id;
  await web.put(`/api/subscriptions/${subscription}/sharing`, { json: { sharedWith }, headers });
  return { download, trashed, subscription, title: fields.title };
}

/** The least that gets a body past its schema, where an empty one does not. */
const BODIES = {
  shareDownload: { sharedWith: [] },
  shareSubscription: { sharedWith: [] },
  takeSkipped: { keys: ['a'.repeat(20)] },
  savePlayback: { watched: true },
};

async function statusOn({ download, trashed, subscription }, { name, method, path }, { headers }) {
  const id = /subscriptions|feeds/.test(path) ? subscription : /trash/.test(path) ? trashed : download.id;
  const address = path
    .replace('{id}', /channels/.test(path) ? download.channel.id : id)
    .replace('{bucket}', 'video')
    .replace('{name}', download.files.video.name);
  const hasBody = paths[path][method].requestBody;
  return (await web[method](address, { headers, ...(hasBody && { json: BODIES[name] ?? {} }) })).status;
}

const onThings = operations.filter(
  ({ path, role }) => /\{(id|name)\}/.test(path) && role !== 'admin' && !/tokens/.test(path),
);

const owner = await newPerson(web, 'member');

test.each(onThings)("$method $path opens one's own things, and not another's", async (operation) => {
  const hidden = await thingsOf(owner);
  const others = callers.filter(({ role }) => role === 'member' || role === 'viewer');
  for (const caller of others) {
    const refusal = expectedOf(operation, caller) === 'in' ? 404 : 403;
    expect([caller.label, await statusOn(hidden, operation, caller)]).toEqual([caller.label, refusal]);
  }
  const isIn = (status) => status < 300 || status === 409;
  expect(await statusOn(hidden, operation, owner)).toSatisfy(isIn);
  expect(await statusOn(await thingsOf(owner), operation, { headers: firstAdmin })).toSatisfy(isIn);

  const shared = await thingsOf(owner, [member.person.id, viewer.person.id]);
  for (const caller of [member, viewer]) {
    const status = await statusOn(shared, operation, caller);
    expect(status).toSatisfy(operation.role === 'viewer' ? isIn : (refused) => [403, 404].includes(refused));
  }
});

test("no list, search, count, ZIP, feed or bulk command tells of another's things", async () => {
  const [owner, outsider] = [await newPerson(web, 'member'), await newPerson(web, 'member')];
  const lists = operations.filter(
    ({ method, path, role }) => method === 'get' && !path.includes('{') && role !== 'admin' && role !== 'anyone',
  );
  const variants = ['?q=Secret', '?sort=title', '?watched=false', '?entries=hide', '?state=finished&order=asc'];
  variants.push('?media=video', '?subscribed=true');
  const addresses = [...lists.map(({ path }) => path), ...variants.map((query) => `/api/downloads${query}`)];
  const replies = async ({ headers }) => {
    const all = await Promise.all(addresses.map((address) => web.get(address, { headers })));
    return all.map(({ bytes, headers }, n) =>
      /tokens|session|queue/.test(addresses[n]) ? '' : `${headers.etag} ${bytes}`,
    );
  };
  const before = await replies(outsider);
  const { download, title } = await thingsOf(owner);
  expect(await replies(outsider)).toEqual(before);
  expect((await replies(owner)).filter((text) => text.includes(title)).length).toBeGreaterThanOrEqual(11);

  const asked = ({ headers }) =>
    Promise.all([
      web.get(`/api/archive?ids=${download.id}`, { headers }).then(({ status }) => status),
      web.get(download.thumbnailUrl, { headers }).then(({ status }) => status),
      web.get(`/api/downloads?channel=${download.channel.id}`, { headers }).then(({ body }) => body.total),
      web
        .post('/api/playback/marks', { json: { ids: [download.id], watched: true }, headers })
        .then(({ body }) => body.count),
      web
        .post('/api/downloads/bulk', { json: { action: 'retry', ids: [download.id] }, headers })
        .then(({ body }) => body.count),
    ]);
  expect([await asked(outsider), await asked(owner)]).toEqual([
    [404, 404, 0, 0, 0],
    [200, 200, 1, 1, 1],
  ]);
});

test("asking for another's link shows a card at once, and opens nothing of their record", async () => {
  const [owner, { headers }] = [await newPerson(web, 'member'), await newPerson(web, 'member')];
  const { id, url, playUrl } = (await thingsOf(owner)).download;
  await web.post('/api/downloads', { text: url, headers });
  expect((await web.get(`/api/downloads/${id}`, { headers })).body).toMatchObject({ state: 'queued', title: null });
  const tries = await Promise.all([
    web.get(playUrl, { headers }),
    web.get(`/api/feeds/${id}.xml`, { headers }),
    web.put(`/api/downloads/${id}/sharing`, { json: { sharedWith: ['everyone'] }, headers }),
  ]);
  expect(tries.map(({ status }) => status)).toEqual([404, 404, 404]);
});

test("a person's own downloads and everyone's make one list, by cursor and by offset", async () => {
  const { id: own, headers } = await newPerson(web, 'member');
  const playlist = randomBytes(10).toString('hex');
  const ids = [];
  for (const [rank, kind] of [...'mmeemxeeemxm'].entries()) {
    const people = { m: { owners: [own] }, e: { shares: { [member.person.id]: ['everyone', own] } }, x: {} }[kind];
    const { id } = await store(web, { playlist, rank, ...people });
    if (kind !== 'x') ids.unshift(id);
  }
  const page = async (query) =>
    (await web.get(`/api/downloads?playlist=${playlist}&limit=3&${query}`, { headers })).body;
  for (let offset = 0; offset <= ids.length + 1; offset++) {
    const { items, total, nextCursor } = await page(`offset=${offset}`);
    expect([items.map(({ id }) => id), total]).toEqual([ids.slice(offset, offset + 3), ids.length]);
    if (nextCursor)
      expect((await page(`cursor=${nextCursor}`)).items.map(({ id }) => id)).toEqual(ids.slice(offset + 3, offset + 6));
  }
});

test("another's playlist does not tell which of a person's videos it holds", async () => {
  const { id: own, headers } = await newPerson(web, 'member');
  const { id: playlist } = await store(web, { kind: 'playlist' });
  const { id } = await store(web, { playlist, rank: 1, owners: [own] });
  const idsOf = async (query) =>
    (await web.get(`/api/downloads${query}`, { headers })).body.items.map((item) => item.id);
  expect(await idsOf('')).toContain(id);
  expect(await idsOf(`?playlist=${playlist}`)).toEqual([]);
});

// The tests above hold the routes to the table. These hold the table to what the manual promises.

test('a stranger reaches only the probes and signing in', async () => {
  const open = operations.filter(({ role }) => role === 'anyone');
  expect(open.map(({ method, path }) => `${method} ${path}`).sort()).toEqual([
    'delete /api/session',
    'get /api/session',
    'get /api/session/oidc',
    'get /api/session/oidc/callback',
    'get /healthz',
    'get /readyz',
    'options /add',
    'post /api/session',
  ]);
  for (const operation of open) expect(await outcomeOf(operation, {})).toBe('in');
  expect((await web.get('/API/Downloads/')).headers['www-authenticate']).toMatch(/^Bearer/);
  expect((await web.head('/api/downloads')).status).toBe(401);
});

test('a viewer changes nothing but their own password, tokens and places', () => {
  const isOwn = (path) => /^\/api\/(session|tokens|archive)|\/playback/.test(path);
  expect(namesOf(({ role, method, path }) => role === 'viewer' && method !== 'get' && !isOwn(path))).toEqual([]);
});

test('an admin alone changes people, the queue, site cookies, storage and notifications', () => {
  const isShared = (path) =>
    /^\/api\/(users|queue|sites|failed|cookies|storage|retention|layout|notifications)|\/next$/.test(path);
  expect(namesOf(({ role, method, path }) => isShared(path) && method !== 'get' && role !== 'admin')).toEqual([]);
});

test('no token manages tokens, people or passwords, and a feed token only reads feeds and media', () => {
  expect(namesOf(({ path, tokens }) => /^\/api\/(tokens|users|session)/.test(path) && tokens.length > 0)).toEqual([]);
  expect(namesOf(({ tokens }) => tokens.includes('feed')).sort()).toEqual([
    'downloadMedia',
    'getFeed',
    'getLibraryFeed',
    'streamMedia',
  ]);
});
