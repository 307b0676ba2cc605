import type { Collection } from 'mongodb';
import type { Mongo } from './mongo.ts';
import { RECORD_FORMAT } from './record.ts';

export interface CookieFile {
  text: string;
  updatedAt: Date;
}

const COOKIES = { _id: 'cookies' };

/** The one Netscape cookie file that all workers send to sites. */
export class Cookies {
  readonly #collection: () => Promise<Collection<CookieFile & { _id: string; format: number }>>;

  constructor(mongo: Mongo) {
    this.#collection = mongo.collection('settings');
  }

  async get(): Promise<CookieFile | null> {
    return (await this.#collection()).findOne<CookieFile>(COOKIES, { projection: { _id: 0, format: 0 } });
  }

  async replace(text: string): Promise<void> {
    const document = { format: RECORD_FORMAT, text, updatedAt: new Date() };
    await (await this.#collection()).replaceOne(COOKIES, document, { upsert: true });
  }

  async remove(): Promise<void> {
    await (await this.#collection()).deleteOne(COOKIES);
  }
}
