import { setTimeout as sleep } from 'node:timers/promises';
import { pipeline } from '@reelpipe/pipeline';
import { z } from 'zod';

const SETTLE_MS = 2000;
const WATCH_MS = 10_000;
const pass = () => {};

// Shaped like the downloader's pipeline, in a process of its own so that nothing else counts.
const runner = await pipeline('idle', z.object({ n: z.number() }))
  .step('a', pass, { orderBy: ({ n }) => n })
  .step('b', pass)
  .step('c', pass)
  .step('d', pass, { sameWorkerAs: 'c' })
  .step('e', pass, { sameWorkerAs: 'c' })
  .run({ url: process.env.REELPIPE_AMQP_URL });
await sleep(SETTLE_MS);
const before = process.cpuUsage();
await sleep(WATCH_MS);
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ cpuShare: (user + system) / 1000 / WATCH_MS, residentBytes: process.memoryUsage.rss() }));
await runner.stop();
