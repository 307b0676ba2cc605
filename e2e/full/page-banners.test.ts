import { startSite, startStack, startTcpProxy } from '@reelpipe/testkit';
import { expect, onTestFinished } from 'vitest';
import { test } from '../test/browser/chromium.ts';
import { expectText, linkBox, submit } from '../test/browser/page.ts';

test('a banner says when no worker runs or the server is away, and no link is lost', async ({ openPage }) => {
  const [site, stack] = await Promise.all([
    startSite(),
    startStack({ workers: 0, env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1' } }),
  ]);
  const proxy = await startTcpProxy(Number(new URL(stack.origin).port));
  onTestFinished(() => Promise.all([site.close(), proxy.close(), stack.stop()]));
  const page = await openPage(proxy.reroute(stack.origin));
  const banner = page.getByRole('banner').getByRole('status');
  await expectText(banner).toContain('No worker is running.');

  proxy.cut();
  const link = `${site.origin}/watch/tiny/a`;
  await submit(page, link);
  await expectText(banner).toContain('The server cannot be reached.');
  await expect.poll(() => linkBox(page).inputValue()).toBe(link);

  proxy.restore();
  await expectText(banner).toContain('No worker is running.');
  await linkBox(page).press('Enter');
  await expectText(page.getByRole('article')).toContain('Queued');
});
