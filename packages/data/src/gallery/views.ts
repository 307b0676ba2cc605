import { isUnfinished, type ListQuery } from '@reelpipe/contracts';
import type { DownloadRecord } from '../record.ts';

/** Every list without search words is a sorted set in Redis, called a view, so a page costs the same in any library. */
export const viewOf = ({ playlist, entries, state }: ListQuery): string =>
  `${playlist ?? (entries === 'hide' ? 'direct' : 'all')}:${state ?? 'any'}`;

/** The views that a record belongs to in a given state, as `VIEW=SORTKEY` words. */
export function memberships({ order, direct, places }: DownloadRecord, state: string): string {
  const scopes = { all: order, ...(direct && { direct: order }), ...places };
  const states = ['any', state, ...(isUnfinished(state) ? ['unfinished'] : [])];
  return Object.entries(scopes)
    .flatMap(([scope, key]) => states.map((name) => `${scope}:${name}=${key}`))
    .join(' ');
}
