import { createHash } from 'node:crypto';
import { createWriteStream, mkdirSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BUCKETS, parseObjectName } from '@reelpipe/contracts';
import { StorageError, type Storage } from '@reelpipe/storage';
import { withLibrary } from '../library.ts';
import { countOf, formatBytes } from '../output.ts';
import { userPath } from '../paths.ts';
import { BACKUP_FORMAT, MANIFEST, pathOf, SUMS, type Manifest } from './format.ts';

export default async function backup(target: string): Promise<void> {
  const folder = userPath(target);
  const files = new SummedFiles(folder);
  await withLibrary(async ({ data, storage }) => {
    await Promise.all([storage.ping(), data.backup.collections()]);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if ((await readdir(folder)).length > 0) throw new Error(`${folder} is not empty. Name a new folder.`);
    console.error(`Backing up to ${folder}…`);
    // Media is copied before the records and again after them. So a download that is deleted meanwhile is recorded as
    // deleted, and one that finishes meanwhile has its files.
    await copyNewMedia(storage, files);
    for (const collection of await data.backup.collections())
      await files.write(pathOf({ collection }), data.backup.dump(collection));
    await copyNewMedia(storage, files);
  });
  const summary = `${countOf(files.sums.size, 'file')}, ${formatBytes(files.bytes)}`;
  const sumsSha256 = await files.write(
    SUMS,
    [...files.sums].map(([path, sum]) => `${sum}  ${path}\n`),
  );
  const manifest: Manifest = { format: BACKUP_FORMAT, createdAt: new Date().toISOString(), sumsSha256 };
  await writeFile(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
  console.log(`Backed up ${summary}. The folder holds your cookies, so keep it private.`);
}

async function copyNewMedia(storage: Storage, files: SummedFiles): Promise<void> {
  for (const bucket of BUCKETS) {
    for await (const { name } of storage.list(bucket)) {
      const path = pathOf({ bucket, name });
      if (!parseObjectName(name) || files.sums.has(path)) continue;
      try {
        await files.write(path, await storage.read(bucket, name));
      } catch (error) {
        const wasDeleted = error instanceof StorageError && error.status === 404;
        if (!wasDeleted) throw error;
      }
    }
  }
}

class SummedFiles {
  readonly sums = new Map<string, string>();
  bytes = 0;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Resolves to the checksum once the file is on disk. */
  async write(path: string, chunks: AsyncIterable<string | Buffer> | string[]): Promise<string> {
    const file = join(this.#folder, path);
    mkdirSync(dirname(file), { recursive: true });
    const hash = createHash('sha256');
    const output = createWriteStream(file, { mode: 0o600, flush: true });
    await pipeline(async function* () {
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
    }, output);
    this.bytes += output.bytesWritten;
    const sum = hash.digest('hex');
    this.sums.set(path, sum);
    return sum;
  }
}
