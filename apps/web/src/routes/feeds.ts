import { feedQuerySchema, LIMITS, mediaPath } from '@reelpipe/contracts';
import type { Request, Response } from 'express';
import type { z } from 'zod';
import { Refusal } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import { sendText } from '../http/send-text.ts';
import { podcastXml, withoutSignIn, type Podcast } from '../podcast-xml.ts';
import type { Services } from '../services.ts';
import { idParams } from './gallery.ts';

const RSS = 'application/rss+xml';

type Channel = Pick<Podcast, 'title' | 'description' | 'author' | 'image'>;
interface Call {
  query: z.output<typeof feedQuerySchema>;
  request: Request;
  response: Response;
}

export function feedRoutes({ settings, data }: Services): Route[] {
  async function send(
    { query: { media, token }, request, response }: Call,
    channel: Channel,
    playlist?: string,
  ): Promise<void> {
    const { items } = await data.gallery.list({
      state: 'finished',
      playlist,
      entries: 'show',
      limit: LIMITS.feedItems,
      offset: 0,
    });
    const records = await data.downloads.findMany(items.map(({ id }) => id));
    const root = `${request.protocol}://${request.host}${settings.basePath}`;
    const key = token ? `?token=${encodeURIComponent(token)}` : '';
    const xml = podcastXml({
      ...channel,
      media,
      link: `${root}/`,
      self: root + request.url,
      episodes: items.flatMap(({ id }) => records.get(id) ?? []),
      addressOf: (bucket, { name }) => root + mediaPath(bucket, 'stream', name) + key,
    });
    sendText(response, RSS, xml);
  }

  /** A subscription has a playlist only once it has entries. */
  async function channelOf(id: string): Promise<Channel> {
    const [subscription, record] = await Promise.all([data.subscriptions.get(id), data.downloads.find(id)]);
    const playlist = record?.kind === 'playlist' ? record : null;
    const source = playlist ?? subscription;
    if (!source) throw new Refusal(404, 'not_found', 'There is no playlist or subscription with this id.');
    return {
      title: source.title ?? withoutSignIn(source.url),
      description: playlist?.description ?? null,
      author: playlist?.uploader ?? null,
      image: playlist?.files.image,
    };
  }

  const shared = { method: 'get', access: 'feed', query: feedQuerySchema, sends: [RSS], otherStatuses: [304] } as const;
  return [
    route({
      ...shared,
      name: 'getLibraryFeed',
      summary: 'The whole library as a podcast',
      path: '/api/feeds/library.xml',
      handle: (call) => send(call, { title: 'Reelpipe', description: null, author: null, image: undefined }),
    }),
    route({
      ...shared,
      name: 'getFeed',
      summary: 'A playlist or a subscription as a podcast',
      path: '/api/feeds/:id.xml',
      params: idParams,
      handle: async ({ params, ...call }) => send(call, await channelOf(params.id), params.id),
    }),
  ];
}
