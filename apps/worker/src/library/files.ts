import type { Bucket, Job } from '@reelpipe/contracts';
import { isLive, objectsOf, type Change, type StoredFile, type StoredFiles } from '@reelpipe/data';
import { newObjectName, type Content } from '@reelpipe/storage';
import type { Services } from '../services.ts';

interface NewFile {
  bucket: Bucket;
  extension: string;
  content: Content;
}

export async function storeFile(
  { storage, metrics }: Services,
  { id, run }: Job,
  { bucket, extension, content }: NewFile,
  signal: AbortSignal,
): Promise<StoredFile> {
  const name = newObjectName({ id, run, extension });
  await storage.put(bucket, name, content, signal);
  metrics.storedBytes.inc({ bucket }, content.size);
  return { name, size: content.size };
}

/** Never fails: the sweep removes whatever this could not. */
export async function discardFiles({ storage }: Services, files: StoredFiles): Promise<void> {
  await Promise.allSettled(objectsOf(files).map(({ bucket, name }) => storage.remove(bucket, name)));
}

/** Removes what belonged to a record that a change has just deleted. */
export async function discardIfDeleted(services: Services, { before, after }: Change): Promise<void> {
  if (!isLive(before) || isLive(after)) return;
  await Promise.all([discardFiles(services, before.files), services.data.transcripts.remove(before.id)]);
}
