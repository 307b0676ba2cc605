import { UNFINISHED_STATES, type ListQuery } from '@reelpipe/contracts';
import type { Collection, Document } from 'mongodb';
import { AS_RECORD, type DownloadDocument } from '../document.ts';
import type { DownloadCollection } from '../downloads.ts';
import type { DownloadRecord } from '../record.ts';
import { searchPatterns } from '../search.ts';

export interface RecordPage {
  records: DownloadRecord[];
  nextCursor: string | null;
  total: number;
}

interface Scanned {
  keys: string[];
  total: number;
}

const SLICES = 4;
const SAMPLES_PER_SLICE = 16;

/** A list read from MongoDB: a search, or any list while the cache cannot answer. `spoken` has the sort keys of further matches. */
export async function queryRecords(open: DownloadCollection, query: ListQuery, spoken: string[]): Promise<RecordPage> {
  const { offset, limit, playlist } = query;
  const collection = await open();
  // A tombstone has no sort key.
  const slices = query.q && !playlist ? await slicesOf(collection) : [{ $gt: '' }];
  const parts = await Promise.all(slices.map((order) => scan(collection, query, filterOf(query, spoken, order))));
  const keys = parts.flatMap((part) => part.keys).slice(offset);
  const ids = keys.slice(0, limit).map((key) => key.slice(-20));
  const records = await collection
    .find<DownloadRecord>({ _id: { $in: ids }, state: { $ne: 'deleted' } }, AS_RECORD)
    .toArray();
  return {
    records: records.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)),
    nextCursor: keys.length > limit ? (keys[limit - 1] ?? null) : null,
    total: parts.reduce((sum, part) => sum + part.total, 0),
  };
}

/** The sort keys of the first matches. The others are only counted, so each key is read once and few are sent on. */
async function scan(collection: Collection<DownloadDocument>, query: ListQuery, filter: Document): Promise<Scanned> {
  const { cursor, offset, limit, playlist } = query;
  const field = playlist ? `places.${playlist}` : 'order';
  const hint = playlist ? {} : { hint: 'list' };
  const within = (range: Document): Document => ({ $and: [filter, { [field]: range }] });
  // The driver's countDocuments is an aggregation, which takes a quarter longer.
  const count = async (range: Document): Promise<number> =>
    (await collection.db.command({ count: collection.collectionName, query: within(range), ...hint })).n as number;

  const wanted = offset + limit + 1;
  const keys = await collection
    .find<Pick<DownloadRecord, 'order' | 'places'>>(cursor ? within({ $lt: cursor }) : filter, {
      projection: { _id: 0, [field]: 1 },
      sort: { [field]: -1 },
      limit: wanted,
      ...hint,
    })
    .map((found) => (playlist ? (found.places[playlist] ?? '') : found.order))
    .toArray();
  const before = cursor ? await count({ $gte: cursor }) : 0;
  const after = keys.length === wanted ? await count({ $lt: keys.at(-1) }) : 0;
  return { keys, total: before + keys.length + after };
}

/** Ranges of sort keys, newest first and of about one size. MongoDB gives a query one core, and a search reads every key. */
async function slicesOf(collection: Collection<DownloadDocument>): Promise<Document[]> {
  // Ids are hashes, so the lowest are a fair sample.
  const sample = await collection
    .find<{ order?: string }>({}, { projection: { order: 1 }, sort: { _id: 1 }, limit: SLICES * SAMPLES_PER_SLICE })
    .toArray();
  const keys = sample.flatMap(({ order }) => order ?? []).sort();
  const floors = ['', ...keys.filter((_, index) => index > 0 && index % SAMPLES_PER_SLICE === 0)];
  return floors.map((floor, n) => ({ $gt: floor, ...(floors[n + 1] && { $lte: floors[n + 1] }) })).reverse();
}

function filterOf({ q = '', state, playlist, entries }: ListQuery, spoken: string[], order: Document): Document {
  const words = searchPatterns(q).map((pattern) => ({ searchText: { $regex: pattern } }));
  const states = state === 'unfinished' ? [...UNFINISHED_STATES] : [state];
  return {
    $and: [
      { order },
      ...(playlist ? [{ playlists: playlist }] : entries === 'hide' ? [{ direct: true }] : []),
      ...(state ? [{ state: { $in: states.includes('queued') ? [...states, 'held'] : states } }] : []),
      ...(spoken.length > 0 ? [{ $or: [{ $and: words }, { order: { $in: spoken } }] }] : words),
    ],
  };
}
