import { LIMITS, type KeepRule, type RemovalPreview, type SizeCap } from '@reelpipe/contracts';
import type { Collection } from 'mongodb';
import type { DownloadCollection, Downloads } from './downloads.ts';
import { present } from './gallery/present.ts';
import type { Mongo } from './mongo.ts';
import { isLive, RECORD_FORMAT, type DownloadRecord } from './record.ts';

const SIZE_CAP = { _id: 'sizeCap' };
const DAY_MS = 86_400_000;

type Candidate = Pick<DownloadRecord, 'id' | 'direct' | 'places' | 'pinned' | 'finishedAt'> & { sizeBytes: number };
const CANDIDATE = { _id: 0, id: 1, direct: 1, places: 1, pinned: 1, finishedAt: 1, sizeBytes: 1 };

/** Decides what a rule removes. A preview and the worker that applies the rule ask the same question. */
export class Retention {
  readonly #settings: () => Promise<Collection<SizeCap & { _id: string; format: number }>>;
  readonly #collection: DownloadCollection;
  readonly #downloads: Downloads;

  constructor(mongo: Mongo, collection: DownloadCollection, downloads: Downloads) {
    this.#settings = mongo.collection('settings');
    this.#collection = collection;
    this.#downloads = downloads;
  }

  async sizeCap(): Promise<SizeCap> {
    return { maxBytes: (await (await this.#settings()).findOne(SIZE_CAP))?.maxBytes ?? null };
  }

  async setSizeCap({ maxBytes }: SizeCap): Promise<void> {
    await (await this.#settings()).replaceOne(SIZE_CAP, { format: RECORD_FORMAT, maxBytes }, { upsert: true });
  }

  /** False when no video has this id. */
  async pin(id: string, pinned: boolean): Promise<boolean> {
    const { before, after } = await this.#downloads.change(id, (record) =>
      isLive(record) && record.kind === 'video' ? { ...record, pinned } : undefined,
    );
    return before !== after;
  }

  /** The entries that a subscription lets go of. One that is also wanted elsewhere stays in the library. */
  async expired(subscription: string, { keepLast, keepDays }: KeepRule): Promise<Candidate[]> {
    if (keepLast === null && keepDays === null) return [];
    const entries = await (
      await this.#collection()
    )
      .find<Candidate>({ playlists: subscription, state: 'finished' }, { projection: CANDIDATE })
      .toArray();
    const oldest = Date.now() - (keepDays ?? Infinity) * DAY_MS;
    const place = ({ places }: Candidate): string => places[subscription] ?? '';
    return entries
      .sort((a, b) => (place(a) < place(b) ? 1 : -1))
      .filter((entry, rank) => !entry.pinned && (rank >= (keepLast ?? Infinity) || Number(entry.finishedAt) < oldest));
  }

  /** The downloads that must go, earliest finished first, for the rest to fit. */
  async overCap({ maxBytes }: SizeCap): Promise<Candidate[]> {
    let excess = maxBytes === null ? 0 : (await this.#downloads.storedBytes()) - maxBytes;
    const chosen: Candidate[] = [];
    if (excess <= 0) return chosen;
    const oldestFirst = (await this.#collection()).find<Candidate>(
      { state: 'finished', kind: 'video', pinned: false },
      { projection: CANDIDATE, sort: { finishedAt: 1 } },
    );
    for await (const candidate of oldestFirst) {
      chosen.push(candidate);
      excess -= candidate.sizeBytes;
      if (excess <= 0) break;
    }
    return chosen;
  }

  async previewKeepRule(subscription: string, rule: KeepRule): Promise<RemovalPreview> {
    const expired = await this.expired(subscription, rule);
    return this.#preview(expired.filter(({ direct, places }) => !direct && Object.keys(places).length === 1));
  }

  async previewSizeCap(cap: SizeCap): Promise<RemovalPreview> {
    return this.#preview(await this.overCap(cap));
  }

  async #preview(candidates: Candidate[]): Promise<RemovalPreview> {
    const ids = candidates.slice(0, LIMITS.pageSize).map(({ id }) => id);
    const records = await this.#downloads.findMany(ids);
    return {
      items: ids.flatMap((id) => records.get(id) ?? []).map(present),
      total: candidates.length,
      bytes: candidates.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
    };
  }
}
