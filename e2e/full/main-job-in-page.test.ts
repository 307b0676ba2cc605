import { mediaFile, startSite, startStack } from '@reelpipe/testkit';
import { expect, onTestFinished } from 'vitest';
import { test } from '../test/browser/chromium.ts';
import { button, card, expectPlayingPast, playButton, submit } from '../test/browser/page.ts';
import { clientOf } from '../test/client.ts';

const SECONDS = { clip: 30, hls: 600, dash: 600, webm: 3 };
const KINDS = Object.keys(SECONDS);

async function playAndSeekEach(page) {
  for (const kind of KINDS) {
    await playButton(card(page, `Video ${kind}`)).click();
    await expectPlayingPast(page, 0);
    await page.keyboard.press('7');
    await expectPlayingPast(page, SECONDS[kind] * 0.7 + 0.2);
    expect(
      await page.locator('video').evaluate((video) => video.getVideoPlaybackQuality().totalVideoFrames),
    ).toBeGreaterThan(0);
    await button(page, 'Close player').click();
  }
}

test('full-size links pasted into the page show their pace, play, seek, are whole, and outlive a restart', async ({
  openPage,
}) => {
  for (const kind of KINDS) await mediaFile(kind);
  const [site, stack] = await Promise.all([
    startSite({ rate: 2_000_000 }),
    startStack({ env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1' } }),
  ]);
  onTestFinished(() => Promise.all([site.close(), stack.stop()]));
  const api = clientOf(stack);

  const page = await openPage(stack.origin);
  const said = await page.evaluateHandle(() => {
    const texts = new Set();
    const look = () => document.querySelectorAll('rp-progress').forEach(({ innerText }) => texts.add(innerText));
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
    return texts;
  });
  for (const kind of KINDS) await submit(page, `${site.origin}/watch/${kind}/${kind}`);
  await expect.poll(() => playButton(page).count(), { timeout: 600_000, interval: 1000 }).toBe(KINDS.length);
  const texts = await said.evaluate((set) => [...set]);
  expect(texts).toContainEqual(expect.stringMatching(/^Downloading\s+\d+%\s+[\d.]+ [kM]B\/s · \d+ (s|min) left$/));
  expect(texts).toContainEqual(expect.stringMatching(/^Encoding\s+\d+%\s+[\d.]+× · \d+ (s|min) left$/));
  await playAndSeekEach(page);

  for (const { title, playUrl, audioDownloadUrl } of (await api.get('downloads')).items) {
    const seconds = SECONDS[title.replace('Video ', '')];
    expect(await api.probe(playUrl)).toMatchObject({ video: { codec_name: 'h264' }, frames: seconds * 30 });
    expect(await api.probe(audioDownloadUrl)).toMatchObject({
      audio: { codec_name: 'mp3' },
      seconds: expect.closeTo(seconds, 0),
    });
  }

  await page.close();
  await stack.restart();
  await playAndSeekEach(await openPage(stack.origin));
});
