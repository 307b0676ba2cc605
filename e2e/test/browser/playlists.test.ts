import { expect } from 'vitest';
import {
  button,
  card,
  expectAccessible,
  expectCards,
  expectPlayingPast,
  expectText,
  playButton,
  submit,
} from './page.ts';
import { test } from './use-stack.ts';

test('a playlist is one card that opens to its entries, which play one after another', async ({ open, site }) => {
  const page = await open();
  await submit(page, `${site.origin}/feed/list?items=3&dead=2`);
  const playlist = card(page, 'Feed list');
  await expectText(playlist).toMatch(/3 entries.*Some entries failed.*2 of 3 ready · 1 failed/s);
  await expectCards(page).toEqual(['Feed list']);
  await playlist.locator('img').waitFor();

  await playlist.getByRole('link', { name: /^Open playlist/ }).click();
  await expectCards(page).toEqual(['Video list-1', expect.stringContaining('list-2'), 'Video list-3']);
  await expectAccessible(page);
  const address = page.url();

  await playButton(card(page, 'Video list-1')).click();
  const player = page.getByRole('dialog', { name: 'Player' });
  await expectText(player.getByRole('heading', { level: 2 })).toBe('Video list-3');
  await expectPlayingPast(page, 0);
  await button(player, 'Previous').waitFor();
  expect(await page.evaluate(() => navigator.mediaSession.metadata.title)).toBe('Video list-3');

  await page.goBack();
  await player.waitFor({ state: 'hidden' });
  expect(page.url()).toBe(address);
});
