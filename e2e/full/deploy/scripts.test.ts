import { glob, mkdir, readdir, readFile, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CHECKOUT, cleanEnv, launch } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { run, temporaryFolder } from './files.ts';

const script = (name) => join(CHECKOUT, 'docker/bin', name);

test('the scripts pass shellcheck', async () => {
  const scripts = await Array.fromAsync(glob(['docker/bin/*', '.github/*.sh'], { cwd: CHECKOUT }));
  expect((await run('shellcheck', scripts)).stdout).toBe('');
});

const ATOM = 'flags\t\t: fpu sse4_2 aes\n';
const PI_4 = 'Features\t: fp asimd evtstrm crc32 cpuid\n';

test.each([
  ['mongo:7.0.39', 'flags\t\t: fpu sse4_2 avx\n', undefined],
  ['mongo:7.0.39', ATOM, 'mongo:4.4'],
  ['mongo:4.4', ATOM, undefined],
  ['own/mongo-without-avx:7', ATOM, undefined],
  ['mongo:7.0.39', 'Features\t: fp asimd atomics fphp\n', undefined],
  ['mongo:4.4', PI_4, 'mongo:4.4.18'],
  ['mongo:4.4.18', PI_4, undefined],
])('check-processor, for %s on %j, advises %s', async (image, cpuinfo, advised) => {
  const running = run(script('check-processor'), [image]);
  running.child.stdin.end(`processor\t: 0\n${cpuinfo}`);
  const { code = 0, stderr } = await running.catch((error) => error);
  expect([code, /REELPIPE_MONGODB_IMAGE=(\S+)/.exec(stderr)?.[1]]).toEqual([advised ? 78 : 0, advised]);
});

test('make-secrets gives each server its own password, and keeps them', async () => {
  const folder = await temporaryFolder();
  async function make() {
    await run(script('make-secrets'), [folder]);
    return Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8')));
  }
  const first = await make();
  expect(new Set(first.filter((text) => /^[0-9a-f]{40}$/.test(text))).size).toBe(4);
  expect(await make()).toEqual(first);
});

test('own-folders makes a folder for the user, and refuses a name for an id', async () => {
  const folder = join(await temporaryFolder(), 'my media/minio');
  // Only root can give a folder away.
  const [uid, gid] = process.getuid() === 0 ? [1026, 100] : [process.getuid(), process.getgid()];
  await run(script('own-folders'), [`${uid}:${gid}`, folder]);
  expect(await stat(folder)).toMatchObject({ uid, gid });
  await expect(run(script('own-folders'), ['admin:users', folder])).rejects.toThrow('REELPIPE_UID');
});

async function takeId(scratch) {
  const command = [script('with-worker-id'), 'sh', '-c', 'echo "$REELPIPE_WORKER_ID"; exec sleep 600'];
  const { child, output, ended } = launch(command, { ...cleanEnv(), REELPIPE_SCRATCH_DIR: scratch });
  const kill = () => child.kill('SIGKILL') && ended;
  onTestFinished(kill);
  await expect.poll(output).toMatch(/^worker-\w+\n$/);
  return { id: output().trim(), kill };
}

test('workers in one scratch folder get different ids, and a new one takes over from a dead one', async () => {
  const scratch = await temporaryFolder();
  const workers = await Promise.all([scratch, scratch, scratch].map(takeId));
  expect(new Set(workers.map(({ id }) => id)).size).toBe(3);
  await workers[1].kill();
  expect((await takeId(scratch)).id).toBe(workers[1].id);
});

test('a starting worker removes scratch that nobody has come for, and spares what is fresh', async () => {
  const scratch = await temporaryFolder();
  for (const id of ['worker-a', 'worker-fresh', 'worker-stale']) {
    await mkdir(join(scratch, id));
    await writeFile(join(scratch, `${id}.lock`), '');
  }
  await utimes(join(scratch, 'worker-stale'), 0, 0);
  await takeId(scratch);
  expect(await readdir(scratch)).toEqual(['worker-a', 'worker-a.lock', 'worker-fresh', 'worker-fresh.lock']);
});
