import { createHash, randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { readSettings, storageSettings } from '@reelpipe/runtime';
import { startTcpProxy } from '@reelpipe/testkit';
import { expect, inject, test } from 'vitest';
import { bufferContent, isStorageOutage, openStorage } from '../src/index.ts';

const MIB = 1024 * 1024;
const settings = readSettings(storageSettings, inject('s3'));

const fresh = (more = {}) =>
  openStorage({ ...settings, s3BucketPrefix: `t${randomBytes(4).toString('hex')}-`, ...more });
const names = async (storage, bucket) => (await Array.fromAsync(storage.list(bucket))).map(({ name }) => name);

/** Each mebibyte is filled with its own number, so a part in the wrong place shows. */
function* mebibytes(start, end) {
  for (let at = start; at <= end; at += MIB) yield Buffer.alloc(Math.min(MIB, end + 1 - at), String(at / MIB));
}

async function digest(chunks) {
  const hash = createHash('sha1');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

test('stores, reads in ranges, lists and removes', async () => {
  const storage = fresh();
  const bytes = randomBytes(100_000);
  await Promise.all(['a.mp4', 'b.mp4'].map((name) => storage.put('video', name, bufferContent(bytes))));

  expect(await storage.stat('video', 'a.mp4')).toMatchObject({ size: 100_000 });
  expect((await buffer(await storage.read('video', 'a.mp4'))).equals(bytes)).toBe(true);
  for (const [start, end] of [
    [0, 0],
    [0, 1],
    [500, 999],
    [99_999, 99_999],
  ]) {
    expect(await buffer(await storage.read('video', 'a.mp4', { start, end }))).toEqual(bytes.subarray(start, end + 1));
  }
  await storage.remove('video', 'a.mp4');
  expect(await storage.stat('video', 'a.mp4')).toBeNull();
  expect(await names(storage, 'video')).toEqual(['b.mp4']);
});

test('a bucket that was never written is empty', async () => {
  const storage = fresh();
  await storage.ping();
  await storage.remove('audio', 'a.mp3');
  expect(await storage.stat('audio', 'a.mp3')).toBeNull();
  expect(await names(storage, 'audio')).toEqual([]);
  expect(await storage.unfinishedUploads('audio')).toEqual([]);
});

test('a file larger than one part arrives whole', async () => {
  const storage = fresh();
  const size = 257 * MIB + 17;
  await storage.put('video', 'big.mp4', { size, read: (start, end) => Readable.from(mebibytes(start, end)) });
  expect(await digest(await storage.read('video', 'big.mp4'))).toBe(await digest(mebibytes(0, size - 1)));
  await storage.remove('video', 'big.mp4');
});

test.each([2 * MIB, 300 * MIB])('a source of %i bytes that fails leaves nothing, and is no outage', async (size) => {
  const storage = fresh();
  const broken = new Error('the disk failed');
  function* read() {
    yield Buffer.alloc(MIB);
    throw broken;
  }
  await expect(storage.put('video', 'a.mp4', { size, read: () => Readable.from(read()) })).rejects.toBe(broken);
  expect(await names(storage, 'video')).toEqual([]);
  expect(await storage.unfinishedUploads('video')).toEqual([]);
});

test('an upload in parts can be seen while it runs, and aborted', async () => {
  const storage = fresh();
  const abort = new AbortController();
  const stalled = new Readable({ read() {} });
  const put = storage
    .put('video', 'a.mp4', { size: 300 * MIB, read: () => stalled }, abort.signal)
    .catch((error) => error);
  await expect.poll(() => storage.unfinishedUploads('video')).toMatchObject([{ name: 'a.mp4' }]);
  abort.abort('cancelled');
  expect(await put).toBe('cancelled');
  expect(await storage.unfinishedUploads('video')).toEqual([]);
});

test('a cut connection is an outage, and wrong keys are not', async () => {
  const proxy = await startTcpProxy(Number(new URL(settings.s3Url).port));
  const storage = fresh({ s3Url: proxy.reroute(settings.s3Url) });
  function* cutHalfway() {
    yield Buffer.alloc(MIB);
    proxy.cut();
    yield* mebibytes(0, 31 * MIB - 1);
  }
  const content = { size: 32 * MIB, read: () => Readable.from(cutHalfway()) };
  await expect(storage.put('video', 'a.mp4', content)).rejects.toSatisfy(isStorageOutage);
  await expect(storage.ping()).rejects.toSatisfy(isStorageOutage);
  await proxy.close();

  expect(
    isStorageOutage(
      await fresh({ s3SecretKey: 'wrong-key' })
        .ping()
        .then(expect.unreachable, (error) => error),
    ),
  ).toBe(false);
});
