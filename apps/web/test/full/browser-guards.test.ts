import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../src/listen.ts';
import { store } from '../support/library.ts';
import { newLink, startWeb } from '../support/web.ts';

test('in Chromium on plain HTTP, our own page gets in, and another site only with a token', async () => {
  await using web = await startWeb({
    REELPIPE_PASSWORD: 'secret',
    REELPIPE_HOST_NAMES: 'nas.example',
    REELPIPE_BASE_PATH: '/reel',
  });
  const other = await listen((_request, response) => response.end('Another site'), { host: '127.0.0.1', port: 0 });
  onTestFinished(other.close);
  await using browser = await chromium.launch({
    executablePath: process.env.REELPIPE_CHROMIUM,
    args: ['--host-resolver-rules=MAP *.example 127.0.0.1'],
  });
  const page = await browser.newPage();
  const root = `http://nas.example:${web.port}/reel`;
  const post = (url, json, headers) =>
    page.evaluate(
      async ([address, init]) => (await fetch(address, { method: 'POST', credentials: 'include', ...init })).json(),
      [url, { body: JSON.stringify(json), headers }],
    );
  const { id } = await store(web, {}, { audio: 'a' });
  async function statusOfArchiveForm() {
    const reply = page.waitForResponse(`${root}/api/archive`);
    const form = `<form method="post" action="${root}/api/archive"><button name="ids" value="${id}">Save</button></form>`;
    await page.locator('body').evaluate((body, html) => (body.innerHTML = html), form);
    await page.getByRole('button').click();
    return (await reply).status();
  }

  await page.goto(`${root}/`);
  expect(await page.evaluate('isSecureContext')).toBe(false);
  const asJson = { 'content-type': 'application/json' };
  await post('api/session', { password: 'secret' }, asJson);
  const { token } = await post('api/tokens', { name: 'bookmarklet' }, asJson);
  expect(await statusOfArchiveForm()).toBe(200);

  // Another port of the same host is the hardest case: the browser sends it our cookie.
  await page.goto(`http://nas.example:${other.port}/`);
  expect(await post(`${root}/add`, { url: newLink() }, { authorization: `Bearer ${token}` })).toEqual({ status: 'ok' });
  expect(await statusOfArchiveForm()).toBe(403);
});
