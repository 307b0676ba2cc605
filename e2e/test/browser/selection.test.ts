import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { button, expectCards } from './page.ts';
import { api, seed, test } from './use-stack.ts';

const bar = (page) => page.getByRole('region', { name: 'Selection' });
/** An action applies to the states that the page shows, which trail the API's by one poll. */
const expectStates = (page) =>
  expect.poll(() => page.getByRole('article').evaluateAll((cards) => cards.map(({ dataset }) => dataset.state)));

async function applyToAll(page, action) {
  await button(page, 'Select').click();
  await button(page, 'Select all').click();
  await button(bar(page), action).click();
}

test('many downloads are cancelled, retried and saved as one ZIP', async ({ open, site }) => {
  await api.addAll(['a', 'b'].map((name) => site.watch(`tiny/${name}`, { stall: 1 })));
  await expect.poll(() => site.video('a').requests && site.video('b').requests).toBe(1);
  const page = await open();
  await applyToAll(page, 'Cancel');
  await expectStates(page).toEqual(['cancelled', 'cancelled']);
  await applyToAll(page, 'Retry');
  await expectStates(page).toEqual(['finished', 'finished']);

  const [zip] = await Promise.all([page.waitForEvent('download'), applyToAll(page, 'Save as ZIP')]);
  const listing = execFileSync('python3', ['-m', 'zipfile', '--list', await zip.path()], { encoding: 'utf8' });
  expect(listing.match(/Video \w\.mp\d/g).sort()).toEqual(['Video a.mp3', 'Video a.mp4', 'Video b.mp3', 'Video b.mp4']);
});

test('a delete can be undone, and is sent when that chance has passed or the page is left', async ({ open }) => {
  await seed(...['A', 'B', 'C', 'D', 'E'].map((title) => ({ title })));
  const expectKept = () => expect.poll(async () => (await api.get('downloads')).items.map(({ title }) => title));
  const page = await open('', { prepare: (page) => page.clock.install() });
  await page.getByRole('checkbox', { name: 'Select A' }).click();
  await page.getByRole('checkbox', { name: 'Select C' }).click({ modifiers: ['Shift'] });
  await button(bar(page), 'Delete').click();
  await expectCards(page).toEqual(['D', 'E']);
  await page.keyboard.press('ControlOrMeta+z');
  await expectCards(page).toHaveLength(5);

  await button(page, 'Delete').first().click();
  await button(page, 'Undo').waitFor();
  await page.clock.fastForward(7000);
  await expectKept().toEqual(['B', 'C', 'D', 'E']);

  await button(page, 'Delete').first().click();
  await page.goto('about:blank');
  await expectKept().toEqual(['C', 'D', 'E']);
});
