import { sessionSchema, signInSchema } from '@reelpipe/contracts';
import type { Access } from '../guards/access.ts';
import { route, type Route } from '../http/route.ts';

export function sessionRoutes(access: Access): Route[] {
  const { passwordRequired } = access;
  const shared = { path: '/api/session', access: 'anyone', reply: sessionSchema } as const;
  return [
    route({
      ...shared,
      name: 'getSession',
      summary: 'Whether a password is set, and whether this caller is let in',
      method: 'get',
      async handle({ request }) {
        const caller = await access.identify(request);
        return { passwordRequired, signedIn: caller === 'owner' || caller === 'api' };
      },
    }),
    route({
      ...shared,
      name: 'signIn',
      summary: 'Trade the password for a sign-in cookie',
      method: 'post',
      body: { 'application/json': signInSchema },
      async handle({ body, request, response }) {
        await access.signIn(request, response, body.password);
        return { passwordRequired, signedIn: true };
      },
    }),
    route({
      ...shared,
      name: 'signOut',
      summary: "End this browser's session",
      method: 'delete',
      async handle({ request, response }) {
        await access.signOut(request, response);
        return { passwordRequired, signedIn: !passwordRequired };
      },
    }),
  ];
}
