import { freeBytes } from '@reelpipe/runtime';
import type { Services } from '../services.ts';
import { diskFull } from './explain.ts';
import { MustWait } from './site-slot.ts';

const LOOK_AGAIN_MS = 5000;
const WATCH_MS = 500;

/** Bytes above the floor, on the fuller of the scratch disk and the disk of the stored files. */
async function spaceLeft({ scratch, settings }: Services): Promise<number> {
  await scratch.prepare();
  const folders = [scratch.root, settings.storageDir ?? scratch.root];
  return Math.min(...(await Promise.all(folders.map(freeBytes)))) - settings.minFreeSpace;
}

/** Pauses below the floor, where MongoDB and RabbitMQ would soon be unable to record even a delete. */
export async function requireSpace(services: Services): Promise<number> {
  const bytes = await spaceLeft(services);
  if (bytes <= 0) throw new MustWait('disk_low', LOOK_AGAIN_MS);
  return bytes;
}

/** Jobs that each fit can fill the disk together, so a running one gives up once half of the floor is gone. */
export async function whileSpaceLasts<Result>(
  services: Services,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const full = new AbortController();
  const look = async (): Promise<void> => {
    if ((await freeBytes(services.scratch.root)) < services.settings.minFreeSpace / 2) full.abort(diskFull());
  };
  const watch = setInterval(() => void look().catch(() => undefined), WATCH_MS);
  try {
    return await work(full.signal);
  } finally {
    clearInterval(watch);
  }
}

export async function requireStorageSpace({ settings }: Services, bytes: number): Promise<void> {
  if (settings.storageDir && (await freeBytes(settings.storageDir)) - bytes < settings.minFreeSpace / 2)
    throw diskFull();
}
