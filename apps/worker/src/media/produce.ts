import { mkdir } from 'node:fs/promises';
import { convert } from './output/convert.ts';
import { HeadStart } from './output/head-start.ts';
import { fetchSource } from './source/fetch.ts';
import { inspect } from './source/inspect.ts';
import type { Tools } from './tools.ts';
import type { ProduceRequest, Product } from './types.ts';
import { infoSchema } from './ytdlp/info.ts';

export async function produce(tools: Tools, request: ProduceRequest): Promise<Product> {
  const info = infoSchema.parse(JSON.parse(request.info));
  await mkdir(request.folder, { recursive: true });
  await using headStart = new HeadStart(tools, request);

  const { tracks, spaceBytes } = await fetchSource(tools, info, request, (track) =>
    headStart.offer(track, info.durationSeconds),
  );
  headStart.fetched();
  request.onFetched();

  const source = await inspect(tools, tracks, info.durationSeconds, request);
  return await convert(tools, { source, info, headStart }, { ...request, spaceBytes });
}
