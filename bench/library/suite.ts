import assert from 'node:assert/strict';
import { clientOf, openStackData, seedLibrary } from '@reelpipe/e2e';
import { startStack } from '@reelpipe/testkit';
import { Redis } from 'ioredis';
import { mediansInTurn, secondsFor } from '../statistics.ts';
import { fieldsOf, inCyrillic, SEARCHES } from './text.ts';

const LIBRARIES = [
  { name: '1,000', size: 1000, spell: String },
  { name: '100,000', size: 100_000, spell: String },
  { name: '1,000 in Cyrillic', size: 1000, spell: inCyrillic },
  { name: '100,000 in Cyrillic', size: 100_000, spell: inCyrillic },
];
const SAMPLES = 500;

async function sampleMs(libraries, count, work) {
  const seconds = await mediansInTurn(libraries, count, (library, n) => secondsFor(() => work(library, n)));
  return Object.fromEntries(libraries.map(({ name }, index) => [name, +(1000 * seconds[index]).toFixed(2)]));
}

const poll = ({ api }) => api.get('downloads?limit=50');

const write = ({ size, ids, data }, n) =>
  data.downloads.change(ids[(n * 7919) % size], (record) => ({ ...record, state: n % 2 ? 'finished' : 'cancelled' }));

async function search({ api, size, spell }, q, share) {
  const { total } = await api.get(`downloads?${new URLSearchParams({ q: spell(q) })}`);
  assert.equal(total, size * share);
}

async function open(library) {
  const stack = await startStack({ workers: 0 });
  const ids = await seedLibrary(stack.env, library.size, (n) => fieldsOf(n, library.spell));
  return { ...library, stack, ids, api: clientOf(stack), data: openStackData(stack.env) };
}

/** Polls through a whole rebuild, and answers the least total that a poll showed. */
async function rebuild({ stack, api, data }) {
  const redis = new Redis(stack.env.REELPIPE_REDIS_URL);
  await redis.flushall();
  redis.disconnect();
  let least = Infinity;
  const seconds = await secondsFor(async () => {
    do least = Math.min(least, (await api.get('downloads')).total);
    while (!(await data.cache.isWhole()));
  });
  return { 'cache rebuild, s': +seconds.toFixed(1), 'least total during it': least };
}

export async function run() {
  const libraries = [];
  try {
    for (const library of LIBRARIES) libraries.push(await open(library));
    const table = {};
    // The first pass warms both up, and the second is the one that counts.
    for (let pass = 0; pass < 2; pass++) {
      for (const { data } of libraries) await data.cache.run();
      table['poll, ms'] = await sampleMs(libraries, SAMPLES, poll);
      table['state write, ms'] = await sampleMs(libraries, SAMPLES, write);
      for (const [name, [q, share]] of Object.entries(SEARCHES)) {
        table[`search, ${name}, ms`] = await sampleMs(libraries, 9, (library) => search(library, q, share));
      }
    }
    for (const library of libraries) {
      for (const [row, value] of Object.entries(await rebuild(library))) (table[row] ??= {})[library.name] = value;
    }
    console.table(table);
  } finally {
    await Promise.all(libraries.flatMap(({ stack, data }) => [data.close(), stack.stop()]));
  }
}
