import { startStack } from '@reelpipe/testkit';
import { afterAll, beforeAll, expect } from 'vitest';
import { seedLibrary } from '../test/seed.ts';
import { test } from '../test/browser/chromium.ts';
import { card, expectCards, expectText } from '../test/browser/page.ts';

let stack;

beforeAll(async () => {
  stack = await startStack({ workers: 0 });
  await seedLibrary(stack.env, 10_000);
});
afterAll(() => stack.stop());

test('10,000 downloads scroll from end to end with a bounded DOM', async ({ openPage }) => {
  const page = await openPage(stack.origin);
  await expectText(page.getByRole('main')).toContain('10,000 downloads');
  for (const [share, title] of [
    [0.5, 'Seeded 5000'],
    [1, 'Seeded 0'],
    [0, 'Seeded 9999'],
  ]) {
    await page.evaluate((to) => scrollTo(0, to * (document.documentElement.scrollHeight - innerHeight)), share);
    await expect.poll(async () => (await card(page, title).boundingBox()).y).toSatisfy((y) => y > -400 && y < 800);
    expect(await page.locator('*').count()).toBeLessThan(3000);
  }
  await page.getByRole('searchbox').fill('seeded 4321');
  await expectCards(page).toEqual(['Seeded 4321']);
});
