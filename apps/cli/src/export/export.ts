import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LIMITS, listQuerySchema } from '@reelpipe/contracts';
import type { Data, DownloadRecord } from '@reelpipe/data';
import { StorageError, type Storage } from '@reelpipe/storage';
import { withLibrary } from '../library.ts';
import { countOf } from '../output.ts';
import { userPath } from '../paths.ts';
import { filesOf, type ExportFile } from './layout.ts';

export default async function exportLibrary(target: string): Promise<void> {
  const folder = userPath(target);
  let written = 0;
  let kept = 0;
  await withLibrary(async ({ data, storage }) => {
    await mkdir(folder, { recursive: true });
    for await (const record of finishedDownloads(data)) {
      for (const file of filesOf(record)) {
        // What is there stays, since people and media servers edit NFO files and replace posters.
        if (existsSync(join(folder, file.path))) kept++;
        else if (await write(storage, folder, file)) written++;
      }
    }
  });
  console.log(`Wrote ${countOf(written, 'file')} to ${folder}, and kept ${kept} that were there.`);
}

async function* finishedDownloads({ gallery, downloads }: Data): AsyncGenerator<DownloadRecord> {
  let cursor: string | undefined;
  do {
    const page = await gallery.list(listQuerySchema.parse({ state: 'finished', limit: LIMITS.pageSize, cursor }));
    yield* (await downloads.findMany(page.items.map(({ id }) => id))).values();
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** A file gets its name only once it is whole. False when the store no longer has it. */
async function write(storage: Storage, folder: string, file: ExportFile): Promise<boolean> {
  const path = join(folder, file.path);
  const partial = join(dirname(path), '.partial');
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(partial, 'text' in file ? file.text : await storage.read(file.bucket, file.object), {
      flush: true,
    });
    await rename(partial, path);
    return true;
  } catch (error) {
    await rm(partial, { force: true });
    if (!(error instanceof StorageError && error.status === 404)) throw error;
    console.error(`${file.path} is no longer in the store.`);
    process.exitCode = 1;
    return false;
  }
}
