import { BUCKETS, parseObjectName } from '@reelpipe/contracts';
import { objectsOf } from '@reelpipe/data';
import { isCurrent } from '../library/transitions.ts';
import type { Services } from '../services.ts';

const BATCH = 500;

/** Removes this worker's folders whose runs are over. */
export async function removeStrayScratch({ data, scratch }: Services): Promise<void> {
  const runs = await scratch.runs();
  if (runs.length === 0) return;
  const records = await data.downloads.findMany(runs.map(({ id }) => id));
  for (const run of runs) if (!isCurrent(records.get(run.id) ?? null, run)) await scratch.remove(run);
}

/** Removes objects and unfinished uploads that no record names and no run is making. */
export async function removeStrayObjects(services: Services): Promise<void> {
  const { storage, logger } = services;
  for (const bucket of BUCKETS) {
    for await (const objects of batches(storage.list(bucket))) {
      for (const { name } of await straysAmong(services, objects)) {
        await storage.remove(bucket, name);
        logger.info({ downloadId: parseObjectName(name)?.id, bucket, object: name }, 'Removed a stray object');
      }
    }
    for (const upload of await straysAmong(services, await storage.unfinishedUploads(bucket))) await upload.abort();
  }
}

/**
 * Records are read after the listing, so the run that made a listed object had begun by then. An id with no record at
 * all, not even a tombstone, is spared: an empty or wrong database must never cost anyone their files.
 */
async function straysAmong<Item extends { name: string }>({ data }: Services, items: Item[]): Promise<Item[]> {
  const ours = items.flatMap((item) => {
    const parsed = parseObjectName(item.name);
    return parsed ? [{ item, ...parsed }] : [];
  });
  const records = await data.downloads.findManyAny(ours.map(({ id }) => id));
  return ours
    .filter(({ item, id, run }) => {
      const record = records.get(id);
      if (!record) return false;
      if (record.state === 'deleted') return true;
      return !objectsOf(record.files).some(({ name }) => name === item.name) && !isCurrent(record, { run });
    })
    .map(({ item }) => item);
}

async function* batches<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  for await (const item of items) {
    if (batch.push(item) < BATCH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}
