import { expect } from 'vitest';
import {
  button,
  card,
  expectMedia,
  expectPlayingPast,
  expectText,
  goTo,
  playButton,
  readMedia,
  stayPaused,
} from './page.ts';
import { api, stack, test } from './use-stack.ts';

/** Keeps what the page offers to the lock screen, whose buttons no test can reach. */
const keepLockScreenActions = (page) =>
  page.addInitScript(() => {
    const { setActionHandler } = MediaSession.prototype;
    window.lockScreen = {};
    MediaSession.prototype.setActionHandler = function (action, handler) {
      window.lockScreen[action] = handler;
      setActionHandler.call(this, action, handler);
    };
  });

test('the player has its own address, obeys keys and the lock screen, and remembers', async ({ open, site }) => {
  const { id } = await api.complete(site.watch('short/a'));
  const page = await open('', { prepare: keepLockScreenActions });
  await playButton(page).press('Enter');
  await expectPlayingPast(page, 0);
  expect(page.url()).toBe(`${stack.origin}/watch/${id}`);

  const near = (seconds) => ({ ready: true, seconds: expect.closeTo(seconds, 0) });
  for (const [key, result] of [
    ['k', { paused: true }],
    ['5', near(6)],
    ['ArrowLeft', near(1)],
    ['l', near(11)],
    ['ArrowDown', { volume: 0.9 }],
    ['m', { muted: true }],
  ]) {
    await page.keyboard.press(key);
    await expectMedia(page).toMatchObject(result);
  }

  const shown = await page.evaluate(() => ['title', 'artist'].map((name) => navigator.mediaSession.metadata[name]));
  expect(shown).toEqual(['Video a', 'Test channel']);
  await page.evaluate(() => window.lockScreen.seekto({ seekTime: 7 }));
  await expectMedia(page).toMatchObject(near(7));

  await stayPaused(page);
  await page.reload();
  await expectMedia(page).toMatchObject({ ...near(7), volume: 0.9, muted: true });
  await page.keyboard.press('Escape');
  await expect.poll(() => page.url()).toBe(`${stack.origin}/`);

  await page.goto(`${stack.origin}/watch/${'0'.repeat(20)}`);
  await expectText(page.getByRole('dialog')).toContain('This download is not in the library.');
});

test('playback goes on through polls, in a corner, and from view to view', async ({ open, site }) => {
  await api.complete(site.watch('short/a'));
  const page = await open();
  await playButton(page).click();
  await expectPlayingPast(page, 0);
  const interruptions = await page.locator('video').evaluateHandle((video) => {
    const events = [];
    // So slowly that it outlasts the test.
    video.playbackRate = 0.0625;
    for (const type of ['pause', 'emptied', 'seeking']) video.addEventListener(type, () => events.push(type));
    return events;
  });

  await button(page, 'Keep playing while browsing').click();
  await goTo(page, 'Settings');
  await api.add(site.watch('tiny/b'));
  await goTo(page, 'Library');
  await playButton(card(page, 'Video b')).waitFor();
  await button(page, 'Expand player').click();
  await expectPlayingPast(page, (await readMedia(page)).seconds);
  expect(await interruptions.jsonValue()).toEqual([]);
});
