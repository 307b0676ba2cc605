import { cookieStatusSchema, type CookieStatus } from '@reelpipe/contracts';
import { z } from 'zod';
import { cleanCookieFile } from '../cookie-file.ts';
import { route, type Route } from '../http/route.ts';
import type { Services } from '../services.ts';

export function cookieRoutes({ data: { cookies } }: Services): Route[] {
  async function status(): Promise<CookieStatus> {
    const file = await cookies.get();
    return { present: file !== null, updatedAt: file?.updatedAt.toISOString() ?? null };
  }

  const shared = { path: '/api/cookies', reply: cookieStatusSchema };
  return [
    route({
      ...shared,
      name: 'getCookieStatus',
      summary: 'Whether cookies are stored, and since when. They are never read back.',
      method: 'get',
      handle: status,
    }),
    route({
      ...shared,
      name: 'replaceCookies',
      summary: 'Replace the cookies that all workers send to sites',
      method: 'put',
      body: { 'text/plain': z.string().describe('A Netscape cookies.txt file.') },
      handle: ({ body }) => cookies.replace(cleanCookieFile(body)).then(status),
    }),
    route({
      ...shared,
      name: 'removeCookies',
      summary: 'Forget the cookies',
      method: 'delete',
      handle: () => cookies.remove().then(status),
    }),
  ];
}
