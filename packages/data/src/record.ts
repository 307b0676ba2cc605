import {
  BUCKETS,
  type Bucket,
  type Chapter,
  type EntryCounts,
  type Failure,
  type Options,
  type State,
  type Waiting,
  type Warning,
} from '@reelpipe/contracts';

/** The version of every stored record. A change that older records fail needs a new one, and a migration. */
export const RECORD_FORMAT = 1;

export interface StoredFile {
  name: string;
  size: number;
}

/** A download's objects, by the bucket that holds each. Subtitles lie beside the video. */
export type StoredFiles = Partial<Record<Bucket, StoredFile>> & { subtitles?: (StoredFile & { language: string })[] };

interface Common {
  id: string;
  /** When the newest command that this record reflects was sent. */
  commandAt: number;
}

export interface DownloadRecord extends Common {
  /** `held`: a playlist's entry that waits for its turn, with no message in the broker. It shows as `queued`. */
  state: State | 'held';
  /** The token of the run that may write this record. */
  run: string;
  kind: 'video' | 'playlist';
  url: string;
  /** Which of the videos at `url`, when they share it. */
  item: number | null;
  options: Options;
  /** Asked for by itself, not only as a playlist's entry. */
  direct: boolean;
  /** The playlists that hold it, each with its sort key there. */
  places: Record<string, string>;
  /** How many playlists deep it was found. */
  depth: number;
  /** Names the video and the options, whatever the link. Unique among records. */
  identity: string | null;
  order: string;
  title: string | null;
  description: string | null;
  uploader: string | null;
  durationSeconds: number | null;
  chapters: Chapter[];
  files: StoredFiles;
  pinned: boolean;
  /** The webhook for its present ending has been queued. */
  announced: boolean;
  /** Set once this run has listed the playlist's entries. */
  entries: EntryCounts | null;
  waiting: Waiting | null;
  error: Failure | null;
  errorDetails: string | null;
  warnings: Warning[];
  createdAt: Date;
  finishedAt: Date | null;
}

/** What a delete leaves, so that an id's version only rises. */
export interface Tombstone extends Common {
  state: 'deleted';
  /** The twin that took this link's place. */
  mergedInto: string | null;
}

export type AnyRecord = DownloadRecord | Tombstone;
export type Versioned<Kind extends AnyRecord = AnyRecord> = Kind & { version: number };

export const isLive = <Kind extends AnyRecord>(record: Kind | null): record is Exclude<Kind, { state: 'deleted' }> =>
  record !== null && record.state !== 'deleted';

const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, '0');

/** Sorts by time, then position, and is unique. It is also the list's cursor. */
export const sortKey = (at: number, position: number, id: string): string => hex(at, 12) + hex(position, 5) + id;

/** The highest position in a sort key. */
export const LAST_POSITION = 0xfffff;

type NewDownload = Pick<DownloadRecord, 'id' | 'url' | 'options'> & { token: string; at: number; position: number };

export const newRecord = ({ id, url, options, token, at, position }: NewDownload): DownloadRecord => ({
  id,
  commandAt: at,
  places: {},
  state: 'queued',
  run: token,
  kind: 'video',
  url,
  item: null,
  options,
  direct: true,
  depth: 0,
  identity: null,
  order: sortKey(at, position, id),
  title: null,
  description: null,
  uploader: null,
  durationSeconds: null,
  chapters: [],
  files: {},
  pinned: false,
  announced: false,
  entries: null,
  waiting: null,
  error: null,
  errorDetails: null,
  warnings: [],
  createdAt: new Date(at),
  finishedAt: null,
});

export const objectsOf = (files: StoredFiles): (StoredFile & { bucket: Bucket })[] => [
  ...BUCKETS.flatMap((bucket) => (files[bucket] ? [{ ...files[bucket], bucket }] : [])),
  ...(files.subtitles ?? []).map(({ name, size }) => ({ name, size, bucket: 'video' as const })),
];

export const storedSize = (files: StoredFiles): number => objectsOf(files).reduce((sum, { size }) => sum + size, 0);
