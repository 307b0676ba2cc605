import { expect, onTestFinished } from 'vitest';
import { button, card, chooseFile, expectCards, expectText, goTo, playButton } from './page.ts';
import { api, test } from './use-stack.ts';

test('uploaded cookies let every download that wanted a sign-in be retried at once', async ({ open, site }) => {
  onTestFinished(() => api.send('DELETE', 'cookies'));
  await Promise.all(['a', 'b'].map((name) => api.complete(site.watch(`tiny/${name}`, { cookie: 'who=me' }))));
  const page = await open('settings');
  await chooseFile(page, 'Upload cookies', 'A shopping list');
  await expectText(page.getByRole('alert')).toMatch(/cookie/i);

  await chooseFile(page, 'Upload cookies', '# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\twho\tme\n');
  await button(page, 'Retry all that need a sign-in').click();
  await page.getByText('Retrying 2 downloads.').waitFor();
  await goTo(page, 'Library');
  await expect.poll(() => playButton(page).count()).toBe(2);
});

test('storage is shown, and a size cap says what it would remove, which is never what is pinned', async ({
  open,
  site,
}) => {
  onTestFinished(() => api.send('PUT', 'retention', { maxBytes: null }));
  await Promise.all(['a', 'b'].map((name) => api.complete(site.watch(`tiny/${name}`))));
  const page = await open();
  await button(card(page, 'Video a'), 'Details').click();
  await page.getByRole('checkbox', { name: /^Pin/ }).check();
  await page.keyboard.press('Escape');
  await expectText(card(page, 'Video a')).toContain('Pinned');

  await goTo(page, 'Settings');
  await expectText(page.getByRole('main')).toMatch(/[1-9][\d.]* [kM]B used\s+[\d.]+ [GT]B free/);
  await page.getByLabel('Size cap in gigabytes').fill('0.000001');
  await button(page, 'Save').click();
  await expectText(page.getByRole('alert')).toContain('This removes 1 download');
  await expectText(page.getByRole('listitem')).toBe('Video b');
  expect(await api.get('retention')).toEqual({ maxBytes: null });

  await button(page, 'Save and remove').click();
  await expect.poll(async () => (await api.get('downloads')).total).toBe(1);
  await goTo(page, 'Library');
  await expectCards(page).toEqual(['Video a']);
});
