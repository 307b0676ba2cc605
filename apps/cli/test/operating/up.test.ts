import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { findMarked, homeKey } from '@reelpipe/stack';
import { startStack } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { commandIn, tempFolder } from '../support/command.ts';
import { link, reelpipe } from '../support/use-stack.ts';

const NAMES = ['minio', 'mongodb', 'rabbitmq', 'redis', 'web', 'worker-1'];

test('a taken port, a bad setting and a second start in one home each get one line', async () => {
  const squatter = createServer();
  await once(squatter.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => squatter.close());
  const REELPIPE_PORT = String(squatter.address().port);
  const fresh = commandIn(await tempFolder());
  const refusals = [
    [await fresh(['up'], { env: { REELPIPE_PORT } }), `Port ${REELPIPE_PORT} is already in use`],
    [await fresh(['up'], { env: { REELPIPE_WORKERS: 'many' } }), 'REELPIPE_WORKERS'],
    [await fresh(['up'], { env: { REELPIPE_HOST: '0.0.0.0' } }), 'REELPIPE_PASSWORD'],
    [await reelpipe(['up']), 'already running'],
  ];
  for (const [{ code, stderr }, cause] of refusals) {
    expect(code).not.toBe(0);
    expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(cause)]);
  }
});

test('what dies is started again, a power cut is recovered from, and Ctrl-C leaves nothing', async () => {
  const stack = await startStack({ env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1' } });
  onTestFinished(() => stack.stop());
  const here = commandIn(stack.home);
  const running = () => findMarked(`${homeKey(stack.home)}/`);
  const pidFiles = () => readdirSync(join(stack.home, 'run')).filter((name) => name.endsWith('.pid'));
  expect(pidFiles()).toEqual(NAMES.map((name) => `${name}.pid`));
  expect(readFileSync(`/proc/${stack.pid('rabbitmq')}/comm`, 'utf8')).toBe('beam.smp\n');
  const policyOf = (name) => execFileSync('chrt', ['--pid', String(stack.pid(name))], { encoding: 'utf8' });
  expect(['web', 'worker-1'].filter((name) => policyOf(name).includes('SCHED_BATCH'))).toEqual(['worker-1']);
  expect((await here(['add', '--wait', link('tiny', 'first')])).code).toBe(0);

  const before = NAMES.map(stack.pid);
  expect(running()).toEqual(expect.arrayContaining(before));
  for (const pid of before) process.kill(pid, 'SIGKILL');
  await expect.poll(() => NAMES.map(stack.pid).filter((pid) => before.includes(pid))).toEqual([]);
  await expect.poll(async () => (await fetch(`${stack.origin}/readyz`)).status).toBe(200);

  await stack.restart({
    signal: 'SIGKILL',
    async whileDown() {
      await expect.poll(running).toEqual([]);
      // After a reboot, an old id can be a stranger's.
      await writeFile(join(stack.home, 'run', 'web.pid'), `${process.pid}\n`);
    },
  });
  expect((await here(['add', '--wait', link('tiny', 'second')])).code).toBe(0);
  expect((await here(['list', '--json', '--state', 'finished'])).json().total).toBe(2);

  expect(running()).toEqual(expect.arrayContaining(NAMES.map(stack.pid)));
  await stack.end('SIGINT');
  expect(running()).toEqual([]);
}, 400_000);
