import { expect } from 'vitest';
import { card, expectCards, expectMedia, expectText, playButton, stayPaused, submit } from './page.ts';
import { test } from './use-stack.ts';

test('subtitles and chapters show in the player, and a spoken word opens it there', async ({ open, site }) => {
  const page = await open('', { prepare: stayPaused });
  await page.getByRole('button', { name: /^Options/ }).click();
  await page.getByLabel('Subtitles').fill('en, pt-BR');
  const words = 'one,two,three,four,five,walrus,seven';
  await submit(page, site.watch('short/a', { subtitles: 'en,pt-BR', words, chapters: '0:Opening,8:Ending' }));
  await submit(page, site.watch('tiny/b', { subtitles: 'en', missing: 'en.vtt' }));
  await expectText(card(page, 'Video b')).toContain('Subtitles missing');
  await playButton(card(page, 'Video a')).waitFor();

  await page.getByRole('searchbox').fill('walrus');
  await expectCards(page).toEqual(['Video a']);
  await page.getByRole('link', { name: /^0:05 walrus/ }).click();
  await expectMedia(page).toMatchObject({ ready: true, seconds: expect.closeTo(5, 0) });
  const tracks = () =>
    page
      .locator('video')
      .evaluate(({ textTracks }) =>
        Array.from(textTracks, ({ label, mode, activeCues }) => [
          label,
          mode === 'showing' && [...activeCues].at(-1)?.text,
        ]),
      );
  await expect.poll(tracks).toEqual([
    ['English', 'walrus (en)'],
    ['Brazilian Portuguese', false],
  ]);

  await page.getByRole('button', { name: '0:08 Ending' }).click();
  await expectMedia(page).toMatchObject({ seconds: 8 });
  await expectText(page.getByRole('dialog').locator('[aria-current=true]')).toContain('Ending');
});
