import { isDeepStrictEqual } from 'node:util';
import { UNFINISHED_STATES } from '@reelpipe/contracts';
import { isLive, newToken, startCommand, type AnyRecord, type Change, type DownloadRecord } from '@reelpipe/data';
import type { Services } from '../services.ts';
import { announce } from '../webhooks/announce.ts';
import { cancelUnwanted, deleteEntries, isStopped } from './playlist-entries.ts';
import { isListed, restarted } from './transitions.ts';

/** Entries of one playlist in the pipeline at once. Fewer than a site's slots, so a single link finds one free. */
const WINDOW = 6;

type Counts = Partial<Record<AnyRecord['state'], number>>;

const running = (counts: Counts): number => UNFINISHED_STATES.reduce((sum, state) => sum + (counts[state] ?? 0), 0);

/** Releases a playlist's next entries and brings its counts and state up to date. Safe to call at any time. */
export async function advancePlaylist(services: Services, id: string): Promise<void> {
  const { downloads } = services.data;
  const playlist = await downloads.find(id);
  if (!playlist || !isListed(playlist)) return;
  if (!isStopped(playlist)) await releaseEntries(services, id);
  const { after } = await downloads.change(id, async (record) => {
    if (!isLive(record) || !isListed(record)) return undefined;
    const next = tallied(record, await downloads.countEntries(id));
    return isDeepStrictEqual(next, record) ? undefined : next;
  });
  await announce(services, after);
}

/** Advances every playlist that holds, or held, one of the changed records. */
export async function advancePlaylistsOf(services: Services, changes: Change[]): Promise<void> {
  const records = changes.flatMap(({ before, after }) => [before, after]).filter(isLive);
  for (const id of new Set(records.flatMap(({ places }) => Object.keys(places)))) await advancePlaylist(services, id);
}

/** Also deals with entries that were added while their playlist was being cancelled or deleted. */
export async function reconcilePlaylist(services: Services, id: string): Promise<void> {
  const { downloads } = services.data;
  const playlist = await downloads.find(id);
  if (!playlist) await deleteEntries(services, id);
  else if (isStopped(playlist)) await cancelUnwanted(services, await downloads.entryIds(id, ['held']));
  await advancePlaylist(services, id);
}

async function releaseEntries({ data: { downloads }, send }: Services, playlist: string): Promise<void> {
  const room = WINDOW - (await downloads.entryIds(playlist, UNFINISHED_STATES, WINDOW)).length;
  if (room === 0) return;
  const starts = await Promise.all(
    (await downloads.entryIds(playlist, ['held'], room)).map(async (id) => {
      const run = newToken();
      const { after } = await downloads.change(id, (entry) =>
        entry?.state === 'held' ? restarted(entry, run) : undefined,
      );
      return isLive(after) && after.run === run ? [startCommand({ id, run })] : [];
    }),
  );
  await send(starts.flat());
}

function tallied(playlist: DownloadRecord, counts: Counts): DownloadRecord {
  const { finished = 0, failed = 0, cancelled = 0, held = 0 } = counts;
  const open = held + running(counts);
  const counted = {
    ...playlist,
    entries: { total: open + finished + failed + cancelled, finished, failed, cancelled },
  };
  if (playlist.state === 'cancelled') return counted;
  const plain = { ...counted, error: null, warnings: [] };
  if (open > 0) return { ...plain, state: 'downloading', finishedAt: null, announced: false };

  const message = `${failed} of its ${counted.entries.total} entries failed. Open the playlist to see why.`;
  const trouble = { code: 'entries_failed', message } as const;
  if (failed > 0 && finished === 0) return { ...plain, state: 'failed', error: trouble, finishedAt: null };
  return {
    ...plain,
    state: 'finished',
    warnings: failed > 0 ? [trouble] : [],
    finishedAt: playlist.finishedAt ?? new Date(),
  };
}
