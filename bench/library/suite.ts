import { clientOf, openStackData, seedLibrary } from '@reelpipe/e2e';
import { startStack } from '@reelpipe/testkit';
import { Redis } from 'ioredis';
import { mediansInTurn, secondsFor } from '../statistics.ts';

const SIZES = [1000, 100_000];
const SAMPLES = 500;
const SEARCHES = { 'in no download': 'zebra', 'in one in 100': 'topic42x', 'in every download': 'seeded' };

/** About 300 characters a download, from a vocabulary of 50,000 words. */
const words = (n, count) =>
  Array.from({ length: count }, (_, k) => `w${((n * 7919 + k * 104_729) % 50_000).toString(36)}ord`).join(' ');
const fieldsOf = (n) => ({ title: `Seeded ${n} topic${n % 100}x ${words(n, 5)}`, description: words(n + 1, 30) });

async function sampleMs(libraries, count, work) {
  const seconds = await mediansInTurn(libraries, count, (library, n) => secondsFor(() => work(library, n)));
  return Object.fromEntries(libraries.map(({ size }, index) => [size, +(1000 * seconds[index]).toFixed(2)]));
}

const poll = ({ api }) => api.get('downloads?limit=50');

const write = ({ size, ids, data }, n) =>
  data.downloads.change(ids[(n * 7919) % size], (record) => ({ ...record, state: n % 2 ? 'finished' : 'cancelled' }));

async function open(size) {
  const stack = await startStack({ workers: 0 });
  const ids = await seedLibrary(stack.env, size, fieldsOf);
  return { size, stack, ids, api: clientOf(stack), data: openStackData(stack.env) };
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
    for (const size of SIZES) libraries.push(await open(size));
    const table = {};
    // The first pass warms both up, and the second is the one that counts.
    for (let pass = 0; pass < 2; pass++) {
      for (const { data } of libraries) await data.cache.run();
      table['poll, ms'] = await sampleMs(libraries, SAMPLES, poll);
      table['state write, ms'] = await sampleMs(libraries, SAMPLES, write);
      for (const [name, q] of Object.entries(SEARCHES)) {
        table[`search, ${name}, ms`] = await sampleMs(libraries, 9, ({ api }) => api.get(`downloads?q=${q}`));
      }
    }
    for (const library of libraries) {
      for (const [row, value] of Object.entries(await rebuild(library))) (table[row] ??= {})[library.size] = value;
    }
    console.table(table);
  } finally {
    await Promise.all(libraries.flatMap(({ stack, data }) => [data.close(), stack.stop()]));
  }
}
