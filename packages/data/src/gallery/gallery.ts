import type { Command, Download, DownloadPage, ListQuery } from '@reelpipe/contracts';
import type { DownloadCollection, Downloads } from '../downloads.ts';
import { isLive } from '../record.ts';
import { ignoreOutage } from '../redis.ts';
import type { Transcripts } from '../transcripts.ts';
import type { GalleryCache } from './cache.ts';
import { NO_OVERLAY, show, toCached, type LiveProgress } from './overlay.ts';
import { queryRecords } from './query.ts';

/** Downloads as the API shows them: from Redis where it can answer, and otherwise from MongoDB. */
export class Gallery {
  readonly #cache: GalleryCache;
  readonly #downloads: Downloads;
  readonly #collection: DownloadCollection;
  readonly #transcripts: Transcripts;

  constructor(cache: GalleryCache, downloads: Downloads, collection: DownloadCollection, transcripts: Transcripts) {
    this.#cache = cache;
    this.#downloads = downloads;
    this.#collection = collection;
    this.#transcripts = transcripts;
  }

  async list(query: ListQuery): Promise<DownloadPage> {
    const words = query.q?.trim();
    const cached = words ? null : await this.#cache.list(query).catch(ignoreOutage);
    if (cached) return cached;
    const spoken = words ? await this.#transcripts.saying(words) : [];
    const { records, nextCursor, total } = await queryRecords(this.#collection, query, spoken);
    const ids = records.map(({ id }) => id);
    const live = await this.#cache.items(ids).catch(ignoreOutage);
    const moments = words && spoken.length > 0 ? await this.#transcripts.moments(ids, words) : null;
    const items = records
      .flatMap((record, index) => show(toCached(record), live?.[index]?.overlay ?? NO_OVERLAY) ?? [])
      .map((item) => ({ ...item, moments: moments?.get(item.id) ?? [] }));
    return { items, nextCursor, total };
  }

  /** A link that was merged into its twin answers the twin. */
  async get(id: string): Promise<Download | null> {
    const [item] = (await this.#cache.items([id]).catch(ignoreOutage)) ?? [];
    const overlay = item?.overlay ?? NO_OVERLAY;
    if (item?.record) return show(item.record, overlay);
    // A pending command alone proves nothing: the cache may have been flushed, and the record be there all the same.
    const record = await this.#downloads.findAny(id);
    const shown = show(isLive(record) ? toCached(record) : null, overlay);
    if (shown || isLive(record)) return shown;
    const twin = record?.mergedInto ? await this.#downloads.find(record.mergedInto) : null;
    return twin && this.get(twin.id);
  }

  /** Shows add and retry commands as `queued` until register applies them. Call it before publishing them. */
  async markPending(commands: Command[]): Promise<void> {
    const shown = commands.filter(({ type }) => type === 'add' || type === 'retry');
    await this.#cache.markPending(shown).catch(ignoreOutage);
  }

  async clearPending(commands: Command[]): Promise<void> {
    await this.#cache.clearPending(commands).catch(ignoreOutage);
  }

  /** The oldest commands that have shown as pending since before a time. */
  pendingBefore(time: number): Promise<Command[]> {
    return this.#cache.pendingBefore(time);
  }

  async setProgress(id: string, live: LiveProgress): Promise<void> {
    await this.#cache.setProgress(id, live).catch(ignoreOutage);
  }
}
