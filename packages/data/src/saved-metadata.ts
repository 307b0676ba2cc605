import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { ignoreOutage, KEYS, type RedisLink } from './redis.ts';

/** Media addresses in metadata expire, on some sites within the hour. */
const KEEP_SECONDS = 20 * 60;

/** Carries yt-dlp's metadata from one step to the next, which spares the site a second visit. It may be lost. */
export class SavedMetadata {
  readonly #redis: RedisLink;

  constructor(redis: RedisLink) {
    this.#redis = redis;
  }

  async save(run: string, info: string): Promise<void> {
    const packed = await promisify(gzip)(info);
    await this.#redis
      .run((redis) => redis.set(`${KEYS}metadata:${run}`, packed, 'EX', KEEP_SECONDS))
      .catch(ignoreOutage);
  }

  /** Answers once, so that a later attempt gets fresh addresses. */
  async take(run: string): Promise<string | null> {
    const packed = await this.#redis.run((redis) => redis.getdelBuffer(`${KEYS}metadata:${run}`)).catch(ignoreOutage);
    return packed && (await promisify(gunzip)(packed)).toString();
  }
}
