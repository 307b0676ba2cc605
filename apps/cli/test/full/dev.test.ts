import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findMarked, homeKey } from '@reelpipe/stack';
import { CHECKOUT, cleanEnv, freePort, launch, startSite } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { commandIn, finish, tempFolder } from '../support/command.ts';

const APPS = ['apps/web/', 'apps/worker/'];

test('npm run dev serves each saved change, gets over a broken one, and leaves nothing at Ctrl-C', async () => {
  const [clone, home] = await Promise.all([tempFolder(), tempFolder()]);
  expect((await finish(['git', 'clone', CHECKOUT, clone])).code).toBe(0);
  const port = String(await freePort());
  const env = { ...cleanEnv(), REELPIPE_HOME: home, REELPIPE_PORT: port, REELPIPE_ALLOW_HOSTS: '127.0.0.1' };
  const site = await startSite();
  const dev = launch(['npm', 'run', 'dev'], env, clone);
  onTestFinished(() => Promise.all([dev.child.kill(), dev.ended, site.close()]));
  await dev.ready();

  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  const script = async () => (await get('/main.js')).text();
  await expect.poll(script).toContain('bootstrapApplication');
  await appendFile(join(clone, 'apps/gallery/src/main.ts'), "console.log('gallery edited');");
  await expect.poll(script).toContain('gallery edited');

  // Both apps import this package.
  const shared = join(clone, 'packages/runtime/src/index.ts');
  const original = await readFile(shared, 'utf8');
  await writeFile(shared, original + 'const = ;');
  for (const app of APPS) await expect.poll(dev.output).toMatch(new RegExp(`Failed running .*${app}`));
  await writeFile(shared, original + 'console.log(`edited ${process.argv[1]}`);');
  for (const app of APPS) await expect.poll(dev.output).toMatch(new RegExp(`edited .*${app}`));
  await expect.poll(async () => (await get('/readyz')).status).toBe(200);
  expect((await commandIn(home)(['add', '--wait', `${site.origin}/watch/tiny/a`])).code).toBe(0);

  dev.child.kill('SIGINT');
  expect(await dev.ended).toBe(0);
  expect(findMarked(`${homeKey(home)}/`)).toEqual([]);
});
