import { canRetry } from '@reelpipe/contracts';
import { downloadId, IdentityTaken, isLive, startCommand, type DownloadRecord } from '@reelpipe/data';
import type { Run } from '../runs/run.ts';
import type { Services } from '../services.ts';
import { discardIfDeleted } from './files.ts';
import { advancePlaylistsOf } from './playlist-progress.ts';
import { isCurrent, restarted, tombstone } from './transitions.ts';

/**
 * Writes what metadata found. The first record to name a video keeps it. A later link to the same video hands over
 * what it was wanted for and becomes a pointer, and then this answers false.
 */
export async function claimVideo(
  services: Services,
  run: Run,
  video: string,
  found: Partial<DownloadRecord>,
): Promise<boolean> {
  const identity = downloadId(video, run.record.options);
  for (;;) {
    try {
      await run.write({ ...found, identity });
      return true;
    } catch (error) {
      if (!(error instanceof IdentityTaken)) throw error;
    }
    const twin = await services.data.downloads.findByIdentity(identity);
    if (twin && (await mergeInto(services, run, twin.id))) return false;
  }
}

/** False when the twin was deleted meanwhile. */
async function mergeInto(services: Services, run: Run, twinId: string): Promise<boolean> {
  const { downloads } = services.data;
  const { job } = run;
  const { direct, places } = await run.refresh();
  const { after: twin } = await downloads.change(twinId, (record) => {
    if (!isLive(record)) return undefined;
    const revived = canRetry(record.state) || record.state === 'held' ? restarted(record, job.run) : record;
    return { ...revived, direct: direct || record.direct, places: { ...places, ...record.places } };
  });
  if (!isLive(twin)) return false;
  if (isCurrent(twin, job)) await services.send([startCommand(twin)]);

  const change = await downloads.change(job.id, (record) =>
    isCurrent(record, job) ? tombstone(record, twinId) : undefined,
  );
  await discardIfDeleted(services, change);
  await advancePlaylistsOf(services, [change]);
  return true;
}
