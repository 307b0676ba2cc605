import { parseArgs } from 'node:util';
import { startSite } from './index.ts';

const number = { type: 'string' } as const;
const { values } = parseArgs({ options: { port: number, rate: number, latency: number } });
const { origin } = await startSite(
  Object.fromEntries(Object.entries(values).map(([key, text]) => [key, Number(text)])),
);
console.log(`${origin}/watch/clip/first`);
