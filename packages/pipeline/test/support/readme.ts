import { readFileSync } from 'node:fs';

export const readmeExample = /```ts\n(.+?)```/s.exec(
  readFileSync(new URL('../../README.md', import.meta.url), 'utf8'),
)[1];
