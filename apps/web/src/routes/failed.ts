import { countSchema, failedMessagesSchema, failedQuerySchema, idSchema, stepParamsSchema } from '@reelpipe/contracts';
import { hideCredentials } from '@reelpipe/runtime';
import { z } from 'zod';
import { route, type Route } from '../http/route.ts';
import type { Services } from '../services.ts';

const aboutDownload = z.object({ id: idSchema });

export const failedRoutes = ({ pipeline: { failed } }: Services): Route[] => [
  route({
    name: 'listFailed',
    summary: "The oldest messages in a step's error queue",
    method: 'get',
    path: '/api/failed/:step',
    params: stepParamsSchema,
    query: failedQuerySchema,
    reply: failedMessagesSchema,
    async handle({ params: { step }, query }) {
      // Counted first: the broker leaves out messages that are being read.
      const total = await failed.count(step);
      const items = (await failed.read(step, query)).map(({ message, error, attempts, failedAt }) => ({
        downloadId: aboutDownload.safeParse(message).data?.id ?? null,
        error: hideCredentials(error.message),
        attempts,
        failedAt: failedAt.getTime() > 0 ? failedAt.toISOString() : null,
      }));
      return { items, total: Math.max(total, items.length) };
    },
  }),
  route({
    name: 'replayFailed',
    summary: "Send an error queue's messages back into their step",
    method: 'post',
    path: '/api/failed/:step/replay',
    params: stepParamsSchema,
    reply: countSchema,
    handle: async ({ params }) => ({ count: await failed.replay(params.step) }),
  }),
  route({
    name: 'purgeFailed',
    summary: 'Empty an error queue. Its downloads stay failed, and can still be retried.',
    method: 'delete',
    path: '/api/failed/:step',
    params: stepParamsSchema,
    reply: countSchema,
    handle: async ({ params }) => ({ count: await failed.purge(params.step) }),
  }),
];
