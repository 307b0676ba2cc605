// Every change of a download's state. These functions are pure: each takes a record and answers the next one.
import {
  isUnfinished,
  UNFINISHED_STATES,
  type Chapter,
  type Facts,
  type Failure,
  type Job,
  type Remover,
  type SegmentsOutcome,
  type Waiting,
  type Warning,
} from '@reelpipe/contracts';
import {
  holdersOf,
  isPresent,
  peopleOfPlace,
  type AnyRecord,
  type DownloadRecord,
  type StoredFiles,
  type Tombstone,
} from '@reelpipe/data';
import { factsFromSite, withFacts, withMeasures } from './facts.ts';
import { isHeldBy, isHeldByOthers, letGoBy, withShares } from '../people/holding.ts';
import { askedForByItself, inPlaylist, outOfPlaylist } from './request.ts';
import { segmentFields } from './segments.ts';

/** Whether this run may still work on the record. */
export const isCurrent = (record: AnyRecord | null, { run }: Pick<Job, 'run'>): record is DownloadRecord =>
  isPresent(record) && record.run === run && isUnfinished(record.state);

/** A recording that could not be stored stays on its worker, since it cannot be had again. */
const keepsRecording = ({ state, recording }: DownloadRecord): boolean =>
  state === 'failed' && recording?.phase === 'over';

/** Whether what this run has fetched may still be used. */
export const isUnderWay = (record: AnyRecord | null, job: Pick<Job, 'run'>): boolean =>
  isPresent(record) && record.run === job.run && (isOpen(record) || keepsRecording(record));

export const isOpen = ({ state }: DownloadRecord): boolean => state === 'held' || isUnfinished(state);

/** A playlist whose entries are listed has no job of its own: its entries have. */
export const isListed = (record: DownloadRecord): boolean => record.entries !== null;

/** Begins a new run, at the back of the queue. */
export const restarted = (record: DownloadRecord, run: string): DownloadRecord => ({
  ...record,
  run,
  state: isListed(record) ? 'downloading' : 'held',
  step: record.previous?.isConversion ? 'download' : 'metadata',
  dueAt: new Date(),
  releasedAt: null,
  interruption: null,
  attempts: { quick: 0, slow: 0 },
  waiting: null,
  error: null,
  errorDetails: null,
  warnings: [],
  finishedAt: null,
  announced: false,
  previous:
    record.state === 'finished' && record.kind === 'video'
      ? { finishedAt: record.finishedAt, warnings: record.warnings }
      : record.previous,
  ...(keepsRecording(record) ? { run: record.run, step: 'download' } : { recording: null }),
});

/** Begins a run that makes a playable file from the stored one, and asks no site. */
export const beingConverted = (record: DownloadRecord, run: string): DownloadRecord => ({
  ...restarted(record, run),
  step: 'download',
  previous: { finishedAt: record.finishedAt, warnings: record.warnings, isConversion: true },
});

/** A download that was being fetched again goes back to the files that it has. */
const backToPrevious = (
  record: DownloadRecord,
  previous: NonNullable<DownloadRecord['previous']>,
  more: Warning[],
): DownloadRecord => ({
  ...record,
  state: 'finished',
  waiting: null,
  finishedAt: previous.finishedAt,
  warnings: [
    ...previous.warnings.filter(({ code }) => code !== 'refetch_failed' && code !== 'conversion_failed'),
    ...more,
  ],
  announced: true,
  previous: null,
});

/** Waits for its turn again, in the same run, so that what it has fetched is kept. */
export const backInQueue = (
  record: DownloadRecord,
  {
    step = record.step,
    attempts = record.attempts,
    waiting = null,
  }: Partial<Pick<DownloadRecord, 'step' | 'attempts' | 'waiting'>> = {},
): DownloadRecord => ({
  ...record,
  state: 'held',
  step,
  attempts,
  waiting,
  dueAt: new Date(waiting?.until ?? Date.now()),
  releasedAt: null,
  interruption: record.interruption && 'done',
});

/** Its turn has come. */
export const released = (record: DownloadRecord, now: Date): DownloadRecord => ({
  ...record,
  state: 'queued',
  waiting: null,
  releasedAt: now,
});

/** Its run notices, and goes back to the queue by itself. */
export const askedToWait = (record: DownloadRecord): DownloadRecord => ({ ...record, interruption: 'asked' });

/** Ends a wait for a time of its own, such as a retry's. */
export const dueNow = (record: DownloadRecord): DownloadRecord =>
  record.state === 'held' && record.waiting ? backInQueue(record) : record;

export const madeNext = (record: DownloadRecord, at: Date): DownloadRecord =>
  isOpen(record) ? { ...dueNow(record), nextAt: at } : record;

export type Stage = (typeof UNFINISHED_STATES)[number];

export const atStage = (record: DownloadRecord, state: Stage): DownloadRecord => ({ ...record, state, waiting: null });

/** Undefined when the reason is unchanged, which skips the write. */
export const waitingFor = (record: DownloadRecord, waiting: Waiting): DownloadRecord | undefined =>
  record.waiting?.reason === waiting.reason && waiting.until === null
    ? undefined
    : { ...record, state: 'queued', waiting };

/** What a run made. */
export interface Outcome extends Pick<Facts, 'durationSeconds' | 'width' | 'height'> {
  /** What the source's own tags said. */
  tagged: Partial<Facts>;
  /** The album that its files were tagged as. */
  album?: Partial<Facts>;
  sponsorBlock?: SegmentsOutcome;
  chapters: Chapter[];
  warnings: Warning[];
}

export const finished = (record: DownloadRecord, files: StoredFiles, outcome: Outcome): DownloadRecord => ({
  ...withMeasures(withFacts(withFacts(record, 'file', outcome.tagged), 'album', outcome.album ?? {}), outcome),
  state: 'finished',
  files: { ...(record.files.image && !record.files.image.fault && { image: record.files.image }), ...files },
  chapters: outcome.chapters,
  ...segmentFields({ ...record, warnings: outcome.warnings }, outcome.sponsorBlock, new Date()),
  keepRuleDate: record.previous ? record.keepRuleDate : factsFromSite(record).publishedAt,
  announced: false,
  failedAt: null,
  finishedAt: new Date(),
  previous: null,
  nextAt: null,
});

export function failed(record: DownloadRecord, { code, message }: Failure, details: string | null): DownloadRecord {
  const warning: Warning = record.previous?.isConversion
    ? { code: 'conversion_failed', message: `It could not be converted. ${message}` }
    : { code: 'refetch_failed', message: `It could not be fetched again. ${message}` };
  if (record.previous) return backToPrevious(record, record.previous, [warning]);
  const failedAt = (record.direct ? null : record.failedAt) ?? new Date();
  return { ...record, state: 'failed', waiting: null, error: { code, message }, errorDetails: details, failedAt };
}

export const cancelled = (record: DownloadRecord): DownloadRecord =>
  record.previous ? backToPrevious(record, record.previous, []) : { ...record, state: 'cancelled', waiting: null };

/** Its link is free for another recording from here on. */
export const recordingOver = (record: DownloadRecord): DownloadRecord => ({
  ...record,
  identity: null,
  recording: { phase: 'over', worker: record.recording?.worker ?? null },
});

/** Its recorder notices, and keeps what it has. One that has not begun has nothing to keep. */
export function stopped(record: DownloadRecord): DownloadRecord {
  if (!isOpen(record) || !record.options.live) return record;
  if (record.recording?.worker) return recordingOver(record);
  return record.recording || record.step === 'metadata' ? cancelled(record) : record;
}

export const announced = (record: DownloadRecord): DownloadRecord => ({ ...record, announced: true });

export const deleted = ({ id, commandAt }: Pick<AnyRecord, 'id' | 'commandAt'>): Tombstone => ({
  id,
  commandAt,
  state: 'deleted',
  mergedInto: null,
});

/** Leaves a pointer to the download that holds the same video. */
export const mergedInto = (record: DownloadRecord, original: string): Tombstone => ({
  ...deleted(record),
  mergedInto: original,
});

/** A video that never finished leaves only its request there. `positions` are those of a playlist's entries. */
export function trashed(record: DownloadRecord, by: Remover, positions: Record<string, string> = {}): Tombstone {
  const ended = record.previous ? cancelled(record) : record;
  const files = ended.state === 'finished' || ended.kind === 'playlist' ? ended.files : {};
  return { ...deleted(record), trashed: { record: { ...ended, files }, at: new Date(), by, positions } };
}

/** Leaves the trash before its time, and remembers enough to say so. */
export function gaveWay(tombstone: Tombstone): Tombstone {
  if (!tombstone.trashed) return tombstone;
  const { record, at, by } = tombstone.trashed;
  const { url, options, title } = record;
  return { ...deleted(tombstone), gaveWay: { url, options, title, at, by, holders: holdersOf(record) } };
}

/** Back from the trash, into those of its `playlists` that still exist, or else by itself. What was unfinished goes on. */
export function restored(
  record: DownloadRecord,
  { run, commandAt, playlists }: { run: string; commandAt: number; playlists: Map<string, DownloadRecord> },
): DownloadRecord {
  const placed = Object.entries(record.places).reduce(
    (next, [id, position]) => {
      const playlist = playlists.get(id);
      return playlist ? inPlaylist(next, playlist, position) : outOfPlaylist(next, id);
    },
    { ...record, commandAt },
  );
  const wanted = holdersOf(placed).length > 0 ? placed : askedForByItself(placed, holdersOf(record));
  return isOpen(wanted) ? restarted(wanted, run) : wanted;
}

/** An entry without one of its playlists, if that one's owner still has it. A pin alone keeps it, by itself. */
export function keptWithout(entry: DownloadRecord, playlist: string): DownloadRecord | null {
  if (!(playlist in entry.places)) return entry;
  const { owner } = peopleOfPlace(entry, playlist);
  const rest = outOfPlaylist(entry, playlist);
  if (isHeldBy(rest, owner)) return rest;
  return entry.pinned ? askedForByItself(rest, [owner]) : null;
}

/** An entry that its playlist's owner wants in no other way goes to their trash, with its position. */
export function droppedFrom(entry: DownloadRecord, playlist: string, by: Remover): AnyRecord {
  const { owner } = peopleOfPlace(entry, playlist);
  return (
    keptWithout(entry, playlist) ??
    (isHeldByOthers(entry, owner) ? letGoBy(entry, owner, { at: new Date(), by }) : trashed(entry, by))
  );
}

/** An entry that a subscription's filters turn out to refuse was never wanted, and so skips the trash. */
export function filteredOut(entry: DownloadRecord, subscription: string): AnyRecord {
  const { owner } = peopleOfPlace(entry, subscription);
  const rest = withShares(outOfPlaylist(entry, subscription), owner, []);
  return keptWithout(entry, subscription) ?? (isHeldByOthers(entry, owner) ? rest : deleted(entry));
}

/** From here on, a playlist's state follows from its entries'. */
export const listed = (playlist: DownloadRecord): DownloadRecord => ({
  ...playlist,
  kind: 'playlist',
  state: 'downloading',
  places: {},
  entries: { total: 0, finished: 0, failed: 0, cancelled: 0 },
});

/** A playlist's counts and state, given how many of its entries are in each state. */
export function tallied(playlist: DownloadRecord, counts: Partial<Record<AnyRecord['state'], number>>): DownloadRecord {
  const { finished = 0, failed = 0, cancelled = 0, held = 0 } = counts;
  const open = UNFINISHED_STATES.reduce((sum, state) => sum + (counts[state] ?? 0), held);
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
