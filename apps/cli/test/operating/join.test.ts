import { cleanEnv, freePort, launch, REELPIPE } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { commandIn, tempFolder } from '../support/command.ts';
import { shared } from '../support/use-stack.ts';

test("another machine's web app and worker join by the servers' addresses, and stop cleanly", async () => {
  const home = await tempFolder();
  const port = String(await freePort());
  const settings = {
    REELPIPE_HOME: home,
    REELPIPE_PORT: port,
    REELPIPE_WORKER_ID: 'guest',
    REELPIPE_STEPS: 'register',
  };
  const apps = ['web', 'worker'].map((app) =>
    launch([...REELPIPE, app], { ...cleanEnv(), ...shared.env, ...settings }),
  );
  onTestFinished(() => apps.forEach(({ child }) => child.kill('SIGKILL')));

  const workers = async () => (await (await fetch(`http://127.0.0.1:${port}/api/status`)).json()).workers;
  await expect.poll(async () => (await workers()).map(({ id }) => id).sort()).toEqual(['guest', 'worker-1']);
  for (const { child } of apps) child.kill('SIGTERM');
  expect(await Promise.all(apps.map(({ ended }) => ended))).toEqual([0, 0]);

  const lines = apps.flatMap(({ output }) => output().trim().split('\n'));
  expect(lines.map((line) => JSON.parse(line).msg)).toContain('Worker stopped');
  expect(lines.join()).not.toContain(shared.env.REELPIPE_S3_SECRET_KEY);
});

test('without the addresses, it names the settings', async () => {
  const { code, stderr } = await commandIn(await tempFolder())(['worker']);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/^.*REELPIPE_AMQP_URL.*\n$/);
});
