import { expect } from 'vitest';
import { expectText, linkBox } from './page.ts';
import { seed, test } from './use-stack.ts';

test('the first load has under 150 kB of compressed script', async ({ open }) => {
  const page = await open();
  await linkBox(page).waitFor();
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => name.endsWith('.js'))
      .map(({ encodedBodySize }) => encodedBodySize),
  );
  expect(sizes.reduce((sum, size) => sum + size)).toSatisfy((bytes) => bytes > 0 && bytes < 150_000);
});

test('the language follows the browser: Portuguese, or else English', async ({ open }) => {
  await seed({ state: 'failed', error: { code: 'not_found', message: 'It is gone.' } });
  for (const [locale, language, words] of [
    ['pt-BR', 'pt-BR', /Adicionar.*Este vídeo não existe mais\s+Ele foi removido/s],
    ['de-DE', 'en', /Add.*This video is gone\s+It is gone/s],
  ]) {
    const page = await open('', { locale });
    await expectText(page.getByRole('main')).toMatch(words);
    expect(await page.locator('html').getAttribute('lang')).toBe(language);
  }
});
