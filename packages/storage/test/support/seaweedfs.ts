import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSettings, storageSettings } from '@reelpipe/runtime';
import { freePort, openSupervisor } from '@reelpipe/stack';
import { bufferContent, openStorage } from '../../src/index.ts';

export default async function setup(project) {
  const home = await mkdtemp(join(tmpdir(), 'reelpipe-seaweedfs-'));
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const flag of [`${part}.port`, `${part}.port.grpc`]) ports[flag] = await freePort();
  const env = {
    REELPIPE_S3_URL: `http://127.0.0.1:${ports['s3.port']}`,
    REELPIPE_S3_ACCESS_KEY: 'reelpipe',
    REELPIPE_S3_SECRET_KEY: crypto.randomUUID(),
  };
  const storage = openStorage(readSettings(storageSettings, env));
  const supervisor = await openSupervisor(home, console.error);
  await supervisor.start({
    name: 'seaweedfs',
    command: 'weed',
    args: [
      '-logtostderr',
      ...'server -dir=. -ip=127.0.0.1 -s3 -s3.port.iceberg=0 -master.volumeSizeLimitMB=512 -volume.max=100'.split(' '),
      ...Object.entries(ports).map(([flag, port]) => `-${flag}=${port}`),
    ],
    cwd: home,
    env: {
      PATH: process.env.PATH,
      AWS_ACCESS_KEY_ID: env.REELPIPE_S3_ACCESS_KEY,
      AWS_SECRET_ACCESS_KEY: env.REELPIPE_S3_SECRET_KEY,
    },
    graceMs: 0,
    // It answers before it has a volume to write to. With its first volume it begins to warm up, and until that ends,
    // a write to another bucket waits, and writes that overlap can fail each other.
    async isReady() {
      for (const bucket of ['image', 'audio']) await storage.put(bucket, 'ready', bufferContent(Buffer.alloc(10_000)));
      return true;
    },
  }).ready;
  project.provide('s3', env);
  return async () => {
    await supervisor.close();
    await rm(home, { recursive: true, force: true });
  };
}
