import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUCKETS, NO_FACTS } from '@reelpipe/contracts';
import { command, openData } from '@reelpipe/data';
import { createLogger, dataSettings, readSettings, storageSettings } from '@reelpipe/runtime';
import { bufferContent, openStorage } from '@reelpipe/storage';
import { MongoClient } from 'mongodb';
import { inject, onTestFinished, vi } from 'vitest';
import { released } from '../../src/downloads/transitions.ts';
import * as rules from '../../src/index.ts';
import { addCommand, described } from '../records.ts';

const logger = createLogger('test', 'silent');
const DELIVERY = { signal: new AbortController().signal, replayed: false };

export const bytes = (size, fill = 'x') => bufferContent(Buffer.alloc(size, fill));

/** Making a database's indexes takes longer than most tests, so each is emptied and used again. */
const spareDatabases = [];

/** An empty library on the real servers. No site is asked: the test says what each run finds and makes. */
export async function openLab({ inFolder = inject('inFolder'), redisDatabase = 0 } = {}) {
  const env = inject('servers');
  const name = `t${crypto.randomUUID().slice(0, 8)}`;
  const { mongodbUrl, redisUrl } = readSettings(dataSettings, env);
  const database = spareDatabases.pop() ?? Object.assign(new URL(mongodbUrl), { pathname: `/${name}` }).href;
  const mongo = new MongoClient(database);
  const empty = async () => Promise.all((await mongo.db().collections()).map((collection) => collection.deleteMany()));
  await empty();
  const cache = Object.assign(new URL(redisUrl), { pathname: `/${redisDatabase}` }).href;
  const data = openData({ settings: { mongodbUrl: database, redisUrl: cache }, logger });
  const libraryDir = inFolder ? await mkdtemp(join(tmpdir(), 'reelpipe-library-')) : undefined;
  const storage = openStorage({ ...readSettings(storageSettings, env), libraryDir, s3BucketPrefix: `${name}-` });
  const sent = [];
  const library = { data, storage, logger, send: async (commands) => void sent.push(...commands), sendWebhook: null };
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await Promise.all([data.close(), mongo.close()]);
    spareDatabases.push(database);
    if (libraryDir) await rm(libraryDir, { recursive: true, force: true });
  });
  await rules.prepareFolder(library);

  const release = async (id) =>
    (await data.downloads.change(id, (record) => (record?.state === 'held' ? released(record, new Date()) : undefined)))
      .after;
  const lab = {
    ...library,
    library,
    sent,
    db: mongo.db(),
    // The labs share one Redis, so their ids must differ.
    addCommand: (title) => addCommand(`${name}/${title}`),
    idOf: (title) => lab.addCommand(title).id,
    record: (title) => data.downloads.find(lab.idOf(title)),
    add: (title) => rules.applyCommand(library, lab.addCommand(title), false),
    order: (type, title) => rules.applyCommand(library, command(type, lab.idOf(title)), false),
    /** Gives a waiting download its turn, whatever else waits. */
    release: (title) => release(lab.idOf(title)),
    inRunOf: async (id, work) => rules.withCurrentRun(library, await release(id), DELIVERY, work),
    inRun: (title, work) => lab.inRunOf(lab.idOf(title), work),
    claim: (title, identity = title) =>
      lab.inRun(title, (run) => rules.claimVideo(library, run, { ...described({ title }), identity })),
    /** Takes a download that is under way to its end, with a video of this size. */
    async finish(title, size = 10, { warnings = [], subtitles = [] } = {}) {
      const job = await lab.record(title);
      const made = [
        { bucket: 'video', extension: 'mp4', content: bytes(size) },
        ...subtitles.map(({ language }) => ({ bucket: 'video', extension: 'vtt', language, content: bytes(1) })),
      ];
      const outcome = { tagged: NO_FACTS, chapters: [], durationSeconds: 1, width: 2, height: 2, warnings, subtitles };
      await lab
        .inRun(title, (run) => rules.finishRun(library, run, made, outcome))
        .then(
          () => rules.afterRunEnded(library, job),
          (error) => (error.name === 'DownloadError' ? rules.failRun(library, job, error) : Promise.reject(error)),
        );
      return lab.record(title);
    },
    async download(title, size, more) {
      await lab.add(title);
      await lab.claim(title);
      return lab.finish(title, size, more);
    },
    entries: (titles) =>
      titles.map((title) => ({ ...described({ title }), url: lab.addCommand(title).url, item: null })),
    async playlist(title, titles) {
      await lab.add(title);
      await lab.inRun(title, async (run) => {
        await run.apply((record) => rules.describedAsPlaylist(record, described({ title })));
        await rules.listPlaylist(library, run, lab.entries(titles), 100);
      });
      await rules.reconcilePlaylist(library, lab.idOf(title));
    },
    async sweep(trashDays = 7) {
      await rules.applyRetention(library, trashDays);
      await rules.sweepLooseObjects(library);
    },
    /** The videos in the library, by name. */
    titles: async () =>
      (
        await lab.db
          .collection('downloads')
          .find({ state: { $ne: 'deleted' }, kind: 'video' })
          .toArray()
      )
        .map(({ url }) => url.split('/').at(-1))
        .sort(),
    trash: () => rules.listTrash(data, { offset: 0, limit: 200 }, 7),
    objects: async () =>
      (await Promise.all(BUCKETS.map((bucket) => Array.fromAsync(storage.list(bucket)))))
        .flat()
        .map(({ name }) => name)
        .sort(),
    /** Copies the database, and answers what puts that copy back. */
    async snapshot() {
      const read = async (collection) => [collection.collectionName, await collection.find().toArray()];
      const copy = await Promise.all((await lab.db.collections()).map(read));
      return async () => {
        await empty();
        for (const [name, documents] of copy)
          if (documents.length > 0) await lab.db.collection(name).insertMany(documents);
      };
    },
    /** Moves every stored time back, since S3 refuses a client whose clock is off. */
    async daysLater(days) {
      const earlier = (value) => {
        if (value instanceof Date) return new Date(value - days * 86_400_000);
        if (value?.constructor !== Object) return value;
        return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, earlier(field)]));
      };
      for (const collection of await lab.db.collections()) {
        for (const document of await collection.find().toArray())
          await collection.replaceOne({ _id: document._id }, earlier(document));
      }
    },
  };
  return lab;
}

/** Runs `action` just before the next call of a method, which then goes ahead as usual. */
export function justBefore(object, method, action) {
  const original = object[method].bind(object);
  vi.spyOn(object, method).mockImplementationOnce(async (...args) => {
    await action();
    return original(...args);
  });
}
