import {
  newSubscriptionSchema,
  subscriptionEditSchema,
  subscriptionListSchema,
  subscriptionSchema,
} from '@reelpipe/contracts';
import { requireLink } from '../admit-link.ts';
import { Refusal } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import type { Services } from '../services.ts';
import { idParams } from './gallery.ts';

export function noSubscription(): never {
  throw new Refusal(404, 'not_found', 'There is no subscription with this id. It may have been deleted.');
}

export const subscriptionRoutes = ({ settings, data: { subscriptions } }: Services): Route[] => [
  route({
    name: 'subscribe',
    summary: 'Follow a channel, playlist or feed. The same link and options again answer 200 with the one that exists.',
    method: 'post',
    path: '/api/subscriptions',
    body: { 'application/json': newSubscriptionSchema },
    status: 201,
    otherStatuses: [200],
    reply: subscriptionSchema,
    async handle({ body, response }) {
      const { subscription, created } = await subscriptions.create({
        ...body,
        url: requireLink(body.url, settings.allowHosts),
      });
      if (!created) response.status(200);
      return subscription;
    },
  }),
  route({
    name: 'listSubscriptions',
    summary: 'All subscriptions, newest first',
    method: 'get',
    path: '/api/subscriptions',
    reply: subscriptionListSchema,
    handle: async () => ({ items: await subscriptions.list() }),
  }),
  route({
    name: 'getSubscription',
    summary: 'One subscription, with its last check',
    method: 'get',
    path: '/api/subscriptions/:id',
    params: idParams,
    reply: subscriptionSchema,
    handle: async ({ params }) => (await subscriptions.get(params.id)) ?? noSubscription(),
  }),
  route({
    name: 'editSubscription',
    summary: 'Edit, pause or resume. Each field that is given replaces the old one whole.',
    method: 'patch',
    path: '/api/subscriptions/:id',
    params: idParams,
    body: { 'application/json': subscriptionEditSchema },
    reply: subscriptionSchema,
    handle: async ({ params, body }) => (await subscriptions.edit(params.id, body)) ?? noSubscription(),
  }),
  route({
    name: 'unsubscribe',
    summary: 'Delete a subscription. Its downloads stay, as a playlist.',
    method: 'delete',
    path: '/api/subscriptions/:id',
    params: idParams,
    status: 204,
    async handle({ params }) {
      if (!(await subscriptions.remove(params.id))) noSubscription();
    },
  }),
  route({
    name: 'checkSubscription',
    summary: 'Look for new entries now, even while paused',
    method: 'post',
    path: '/api/subscriptions/:id/check',
    params: idParams,
    status: 202,
    reply: subscriptionSchema,
    handle: async ({ params }) => (await subscriptions.requestCheck(params.id)) ?? noSubscription(),
  }),
];
