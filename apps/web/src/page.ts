import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import express, { Router } from 'express';
import { nonceOf } from './guards/headers.ts';
import { Refusal } from './http/problem.ts';

/** The build puts a hash of their content in these files' names. */
const HASHED = /(\b(main|chunk|polyfills|styles)-[\w-]{8,}\.(js|css)|-[\w-]{8,}\.woff2)$/;
/** Whatever is neither the API nor a file is one of the page's own addresses. */
const PAGE_ADDRESS = /^\/(?!api(?:\/|$))(?:index\.html|[^.]*)$/;

/** The built gallery. It holds no data, so it needs no sign-in. */
export function servePage(folder: string, basePath: string): Router {
  const files = express.static(folder, {
    index: false,
    redirect: false,
    setHeaders: (response, path) =>
      response.setHeader('Cache-Control', HASHED.test(path) ? 'public, max-age=31536000, immutable' : 'no-cache'),
  });
  return Router()
    .get(PAGE_ADDRESS, async (_request, response) => {
      const template = await readFile(join(folder, 'index.html'), 'utf8').catch(() => {
        throw new Refusal(503, 'unavailable', 'The page has not been built. Run "npm run build".');
      });
      const page = template
        .replace('<base href="/"', `<base href="${basePath}/"`)
        .replaceAll('__CSP_NONCE__', nonceOf(response));
      response.type('html').send(page);
    })
    .use(files);
}
