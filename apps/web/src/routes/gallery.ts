import { downloadPageSchema, downloadSchema, idSchema, listQuerySchema, type Download } from '@reelpipe/contracts';
import { z } from 'zod';
import { Refusal } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import type { Services } from '../services.ts';

export const idParams = z.object({ id: idSchema });

export async function findDownload({ data }: Services, id: string): Promise<Download> {
  const download = await data.gallery.get(id);
  if (!download) throw new Refusal(404, 'not_found', 'There is no download with this id. It may have been deleted.');
  return download;
}

export function galleryRoutes(services: Services): Route[] {
  const prefix = (path: string | null) => path && services.settings.basePath + path;
  const underBasePath = (download: Download): Download => ({
    ...download,
    thumbnailUrl: prefix(download.thumbnailUrl),
    playUrl: prefix(download.playUrl),
    videoDownloadUrl: prefix(download.videoDownloadUrl),
    audioDownloadUrl: prefix(download.audioDownloadUrl),
  });

  return [
    route({
      name: 'listDownloads',
      summary: 'List downloads, newest first',
      method: 'get',
      path: '/api/downloads',
      query: listQuerySchema,
      reply: downloadPageSchema,
      async handle({ query }) {
        const page = await services.data.gallery.list(query);
        return { ...page, items: page.items.map(underBasePath) };
      },
    }),
    route({
      name: 'getDownload',
      summary: 'One download. A link that was merged into its twin answers the twin.',
      method: 'get',
      path: '/api/downloads/:id',
      params: idParams,
      reply: downloadSchema,
      handle: async ({ params }) => underBasePath(await findDownload(services, params.id)),
    }),
  ];
}
