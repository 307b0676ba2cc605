import { UNFINISHED_STATES, type ListQuery } from '@reelpipe/contracts';
import type { Document } from 'mongodb';
import { AS_RECORD } from '../document.ts';
import type { DownloadCollection } from '../downloads.ts';
import type { DownloadRecord } from '../record.ts';
import { searchPatterns } from '../search.ts';

export interface RecordPage {
  records: DownloadRecord[];
  nextCursor: string | null;
  total: number;
}

/** A list read from MongoDB: a search, or any list while the cache cannot answer. `spoken` has the sort keys of further matches. */
export async function queryRecords(open: DownloadCollection, query: ListQuery, spoken: string[]): Promise<RecordPage> {
  const { cursor, offset, limit, playlist } = query;
  const collection = await open();
  const sorted = playlist
    ? [{ $project: { _id: 0, order: `$places.${playlist}` } }, { $sort: { order: -1 } }]
    : [{ $sort: { order: -1 } }, { $project: { _id: 0, order: 1 } }];
  const page = [...(cursor ? [{ $match: { order: { $lt: cursor } } }] : []), { $skip: offset }, { $limit: limit + 1 }];
  const [found] = await collection
    .aggregate<{ page: { order: string }[]; total: { count: number }[] }>(
      [{ $match: filterOf(query, spoken) }, ...sorted, { $facet: { page, total: [{ $count: 'count' }] } }],
      playlist ? {} : { hint: 'list' },
    )
    .toArray();
  const keys = found?.page.map(({ order }) => order) ?? [];
  const ids = keys.slice(0, limit).map((key) => key.slice(-20));
  const records = await collection
    .find<DownloadRecord>({ _id: { $in: ids }, state: { $ne: 'deleted' } }, AS_RECORD)
    .toArray();
  return {
    records: records.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)),
    nextCursor: keys.length > limit ? (keys[limit - 1] ?? null) : null,
    total: found?.total[0]?.count ?? 0,
  };
}

function filterOf({ q = '', state, playlist, entries }: ListQuery, spoken: string[]): Document {
  const words = searchPatterns(q).map((pattern) => ({ searchText: { $regex: pattern } }));
  const states = state === 'unfinished' ? [...UNFINISHED_STATES] : [state];
  return {
    $and: [
      // A tombstone has no sort key.
      { order: { $gt: '' } },
      ...(playlist ? [{ playlists: playlist }] : entries === 'hide' ? [{ direct: true }] : []),
      ...(state ? [{ state: { $in: states.includes('queued') ? [...states, 'held'] : states } }] : []),
      ...(spoken.length > 0 ? [{ $or: [{ $and: words }, { order: { $in: spoken } }] }] : words),
    ],
  };
}
