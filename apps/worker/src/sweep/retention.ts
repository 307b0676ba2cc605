import { isLive, type AnyRecord, type DownloadRecord } from '@reelpipe/data';
import { discardIfDeleted } from '../library/files.ts';
import { inBatches } from '../library/in-batches.ts';
import { withoutPlaylist } from '../library/playlist-entries.ts';
import { advancePlaylistsOf } from '../library/playlist-progress.ts';
import { tombstone } from '../library/transitions.ts';
import type { Services } from '../services.ts';

/** Applies each subscription's rule, then the size cap to what is left. */
export async function applyRetention(services: Services): Promise<void> {
  const { subscriptions, retention } = services.data;
  for (const { id, retention: rule } of await subscriptions.list()) {
    await letGo(services, await retention.expired(id, rule), (record) => withoutPlaylist(record, id));
  }
  await letGo(services, await retention.overCap(await retention.sizeCap()), (record) => tombstone(record));
}

async function letGo(
  services: Services,
  chosen: { id: string }[],
  without: (record: DownloadRecord) => AnyRecord,
): Promise<void> {
  const changes = await inBatches(chosen, async ({ id }) => {
    // It may have been pinned since it was chosen.
    const change = await services.data.downloads.change(id, (record) =>
      record?.state === 'finished' && !record.pinned ? without(record) : undefined,
    );
    await discardIfDeleted(services, change);
    if (isLive(change.before) && !isLive(change.after))
      services.logger.info({ downloadId: id }, 'Removed by a retention rule');
    return change;
  });
  await advancePlaylistsOf(services, changes);
}
