import { newTokenSchema, tokenListSchema, tokenRequestSchema } from '@reelpipe/contracts';
import { Refusal } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import type { Services } from '../services.ts';
import { idParams } from './gallery.ts';

/** Only the owner manages tokens: one that could make others would outlive its own revocation. */
export const tokenRoutes = ({ settings, data: { credentials } }: Services): Route[] => [
  route({
    name: 'listTokens',
    summary: 'The tokens, without their secrets',
    method: 'get',
    path: '/api/tokens',
    access: 'owner',
    reply: tokenListSchema,
    handle: async () => ({ items: await credentials.listTokens() }),
  }),
  route({
    name: 'createToken',
    summary: 'Make an API token or a feed token',
    method: 'post',
    path: '/api/tokens',
    access: 'owner',
    body: { 'application/json': tokenRequestSchema },
    status: 201,
    reply: newTokenSchema,
    handle({ body }) {
      // Anyone could make one now, and it would still open the door once a password is set.
      if (settings.password === undefined)
        throw new Refusal(409, 'password_not_set', 'No token is needed until REELPIPE_PASSWORD is set.');
      return credentials.createToken(body);
    },
  }),
  route({
    name: 'revokeToken',
    summary: 'Revoke a token',
    method: 'delete',
    path: '/api/tokens/:id',
    access: 'owner',
    params: idParams,
    status: 204,
    async handle({ params }) {
      if (!(await credentials.revokeToken(params.id))) throw new Refusal(404, 'not_found', 'There is no such token.');
    },
  }),
];
