import { startStack } from '@reelpipe/testkit';
import { afterAll, beforeAll, expect } from 'vitest';
import {
  button,
  expectAccessible,
  expectPlayingPast,
  expectText,
  goTo,
  pasteInto,
  playButton,
  submit,
} from './page.ts';
import { stack, test } from './use-stack.ts';

let web;

// A second web app on the shared servers: with a password, under a sub-path, at a name that is not loopback's.
beforeAll(async () => {
  const env = {
    REELPIPE_ALLOW_HOSTS: '127.0.0.1',
    REELPIPE_PASSWORD: 'open sesame',
    REELPIPE_HOST_NAMES: 'nas.example',
    REELPIPE_BASE_PATH: '/reel',
  };
  web = await startStack({ workers: 0, env: { ...stack.env, ...env } });
});
afterAll(() => web.stop());

const onLoopback = (address) => address.replace('nas.example', '127.0.0.1');
const root = () => `${web.origin.replace('127.0.0.1', 'nas.example')}/reel/`;

async function signIn(page, password) {
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
}

test('over plain HTTP and under a sub-path, one signs in, adds, plays and signs out', async ({ openPage, site }) => {
  const page = await openPage(root());
  expect(await page.evaluate('isSecureContext')).toBe(false);
  await signIn(page, 'a guess');
  await expectText(page.getByRole('alert')).toContain('Wrong password');
  await expectAccessible(page);
  await signIn(page, 'open sesame');
  await button(page, 'Add').waitFor();

  await submit(page, site.watch('short/a'));
  await playButton(page).click();
  await expectPlayingPast(page, 0);
  expect(page.url()).toMatch(`${root()}watch/`);
  await page.reload();
  await button(page, 'Close player').click();

  await goTo(page, 'Settings');
  await button(page, 'Sign out').click();
  await page.getByLabel('Password').waitFor();
});

test('an API token and a feed address are copied, work, and stop once revoked', async ({ openPage }) => {
  const page = await openPage(`${root()}settings`);
  await signIn(page, 'open sesame');
  const field = page.getByLabel('Token name');
  await field.fill('Script');
  await button(page, 'Create token').click();
  await button(page, 'Copy token').click();
  const token = await pasteInto(field);
  await field.clear();
  await button(page, 'Create address').click();
  await button(page, 'Copy address').click();
  await expectAccessible(page);
  const feed = await page.locator('code').first().innerText();
  expect(feed).toMatch(`${root()}api/feeds/library.xml`);

  const statuses = async () => [
    (await fetch(onLoopback(`${root()}api/downloads`), { headers: { authorization: `Bearer ${token}` } })).status,
    (await fetch(onLoopback(feed))).status,
  ];
  expect(await statuses()).toEqual([200, 200]);
  await button(page, 'Revoke Script').click();
  await expect.poll(statuses).toEqual([401, 200]);
  await button(page, 'Revoke Library').click();
  await expect.poll(statuses).toEqual([401, 401]);
});
