import { button, expectCards, expectText } from './page.ts';
import { seed, test } from './use-stack.ts';

test('search ignores case and accents in every field, and combines with the state filter', async ({ open }) => {
  await seed(
    { title: 'Ação no Pantanal' },
    { title: 'By uploader', uploader: 'Zoë' },
    { title: 'By description', description: 'Crème brûlée' },
    { title: 'By link', url: 'https://example.com/walrus' },
    { title: 'Pantanal again', state: 'failed', error: { code: 'not_found', message: 'It is gone.' } },
  );
  const page = await open();
  await expectCards(page).toHaveLength(5);
  for (const [words, titles] of [
    ['ACAO', ['Ação no Pantanal']],
    ['zoe', ['By uploader']],
    ['creme brulee', ['By description']],
    ['walrus', ['By link']],
    ['pantanal', ['Ação no Pantanal', 'Pantanal again']],
  ]) {
    await page.getByRole('searchbox').fill(words);
    await expectCards(page).toEqual(titles);
  }

  await page.getByRole('radio', { name: 'Failed' }).check();
  await expectCards(page).toEqual(['Pantanal again']);
  await page.getByRole('radio', { name: 'Cancelled' }).check();
  await expectText(page.getByRole('main')).toContain('Nothing matches');
  await button(page, 'Show everything').click();
  await expectCards(page).toHaveLength(5);
});
