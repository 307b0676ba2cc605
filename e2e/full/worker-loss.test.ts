import { spawn } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, startSite, startStack, startTcpProxy } from '@reelpipe/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { clientOf } from '../test/client.ts';

const WORKER = join(import.meta.dirname, '../../apps/worker/dist/main.js');
const env = { REELPIPE_ALLOW_HOSTS: '127.0.0.1', REELPIPE_SWEEP_SECONDS: '2', REELPIPE_YTDLP_UPDATE: 'off' };
let site, stack, api;

beforeAll(async () => {
  [site, stack] = await Promise.all([startSite(), startStack({ workers: 0, env })]);
  api = clientOf(stack);
});
afterAll(() => Promise.all([site.close(), stack.stop()]));

/** A worker as on another machine: with a disk of its own, and nothing that restarts it. */
async function startWorker(id, more) {
  const scratch = await mkdtemp(join(tmpdir(), 'reelpipe-scratch-'));
  const settings = { ...stack.env, ...env, REELPIPE_WORKER_ID: id, REELPIPE_SCRATCH_DIR: scratch, ...more };
  const child = spawn(process.execPath, [WORKER], { env: { ...process.env, ...settings }, stdio: 'ignore' });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  });
  await api.until(
    () => api.get('status'),
    ({ workers }) => workers.some((worker) => worker.id === id),
  );
  return { kill: () => child.kill('SIGKILL'), folders: () => readdir(join(scratch, id)) };
}

test('a job whose files die with their worker is downloaded again elsewhere', async () => {
  const toStorage = await startTcpProxy(Number(new URL(stack.env.REELPIPE_S3_URL).port));
  onTestFinished(() => toStorage.close());
  const doomed = await startWorker('doomed', { REELPIPE_S3_URL: toStorage.reroute(stack.env.REELPIPE_S3_URL) });
  const id = await api.add(`${site.origin}/watch/short/pinned?poster=none&rate=300000`);
  await api.when(id, ({ state }) => state === 'downloading');
  toStorage.cut();
  await api.when(id, ({ state }) => state === 'uploading');

  const survivor = await startWorker('survivor');
  expect([await doomed.folders(), await survivor.folders()]).toEqual([[expect.stringContaining(id)], []]);
  doomed.kill();
  const download = await api.ended(id);
  expect((await api.probe(download.playUrl)).frames).toBe(360);
  await expect.poll(survivor.folders).toEqual([]);
});

test('workers that host different steps make one pipeline', async () => {
  await startWorker('front', { REELPIPE_STEPS: 'register,metadata' });
  const id = await api.add(`${site.origin}/watch/tiny/split`);
  await api.when(id, ({ title, state }) => title && state === 'queued');
  await startWorker('back', { REELPIPE_STEPS: 'download,upload,cleanup', REELPIPE_SCALE_DOWNLOAD: '3' });
  expect((await api.ended(id)).state).toBe('finished');
  await expect.poll(() => api.step('download')).toMatchObject({ consumers: 3 });
});

test('a worker counts its steps, failures and bytes for Prometheus', async () => {
  const port = await freePort();
  await startWorker('counted', { REELPIPE_METRICS_PORT: String(port) });
  await Promise.all(['tiny', 'gone'].map((kind) => api.complete(`${site.origin}/watch/${kind}/counted`)));
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  for (const line of [
    /^reelpipe_download_failures_total\{code="not_found"\} 1$/m,
    /^reelpipe_uploaded_bytes_total\{bucket="video"\} [1-9]\d+$/m,
    /^reelpipe_step_duration_seconds_count\{step="download",.*\} 1$/m,
    /^reelpipe_worker_consumers\{step="download"\} [1-9]/m,
  ])
    await expect.poll(scrape).toMatch(line);
  expect((await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);
});

test("unfinished downloads resume from MongoDB when the broker's data is wiped", async () => {
  await stack.restart({ workers: 1, env: { REELPIPE_DRAIN_SECONDS: '0' } });
  const links = [1, 2, 3].map((n) => `${site.origin}/watch/short/wiped-${n}?rate=60000`);
  const ids = await api.addAll([...links, `${site.origin}/feed/wiped?items=8&rate=30000`]);
  for (const id of ids) await api.when(id, ({ state }) => state === 'downloading');

  await stack.restart({ whileDown: () => rm(join(stack.home, 'rabbitmq'), { recursive: true }) });
  const downloads = await Promise.all(ids.map(api.ended));
  expect(downloads).toMatchObject([
    { state: 'finished' },
    { state: 'finished' },
    { state: 'finished' },
    { entries: { finished: 8 } },
  ]);
  expect(await readFile(join(stack.home, 'logs', 'worker-1.log'), 'utf8')).toContain('that the broker lost');
});
