import { MongoClient, type Collection, type Db, type Document, type IndexDescription } from 'mongodb';

/** Connects on first use, so a process can start before its database. Uses nothing newer than MongoDB 4.4. */
export class Mongo {
  readonly #client: MongoClient;

  constructor(url: string) {
    this.#client = new MongoClient(url, {
      serverSelectionTimeoutMS: 2000,
      connectTimeoutMS: 5000,
      socketTimeoutMS: 20_000,
      maxPoolSize: 20,
      // A message is acked once its write returns, so the write must outlive a power cut.
      writeConcern: { w: 'majority', journal: true },
    });
  }

  readonly database = untilItSucceeds(async (): Promise<Db> => (await this.#client.connect()).db());

  /** A way to reach a collection whose indexes are known to exist. */
  collection<Shape extends Document>(name: string, indexes: IndexDescription[] = []): () => Promise<Collection<Shape>> {
    return untilItSucceeds(async () => {
      const collection = (await this.database()).collection<Shape>(name);
      if (indexes.length > 0) await collection.createIndexes(indexes);
      return collection;
    });
  }

  async ping(): Promise<void> {
    await (await this.database()).command({ ping: 1 }, { signal: AbortSignal.timeout(2000) });
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}

function untilItSucceeds<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () =>
    (made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    }));
}
