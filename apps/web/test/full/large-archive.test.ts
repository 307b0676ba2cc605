import { createWriteStream } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { store } from '../support/library.ts';
import { startWeb } from '../support/web.ts';

const FILE_BYTES = 64 * 2 ** 20;
const COPIES = 66;

test('an archive past 4 GB is whole, and never sits in memory', { timeout: 600_000 }, async () => {
  await using web = await startWeb();
  await using folder = await mkdtempDisposable(join(tmpdir(), 'reelpipe-archive-'));
  const { files } = await store(web, {}, { video: Buffer.alloc(FILE_BYTES, 'film') });
  const copies = await Promise.all(Array.from({ length: COPIES }, () => store(web, { files })));
  const path = join(folder.path, 'all.zip');
  const response = await fetch(`${web.origin}/api/archive?ids=${copies.map(({ id }) => id).join()}`);
  await pipeline(response.body, createWriteStream(path));
  expect(process.resourceUsage().maxRSS * 1024).toBeLessThan((COPIES * FILE_BYTES) / 4);

  const check = 'import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print(z.testzip(), len(set(z.namelist())))';
  expect((await promisify(execFile)('python', ['-c', check, path])).stdout).toBe(`None ${COPIES}\n`);
});
