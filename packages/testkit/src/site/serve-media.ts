import { createReadStream, existsSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { lacksCookie, reply, type Exchange } from './exchange.ts';
import { mediaFile } from './media-files.ts';

const TYPES: Record<string, string> = {
  '.mp4': 'video/mp4',
  '.webm': 'video/webm',
  '.mp3': 'audio/mpeg',
  '.jpg': 'image/jpeg',
  '.ts': 'video/mp2t',
  '.m3u8': 'application/vnd.apple.mpegurl',
  '.mpd': 'application/dash+xml',
};

export async function serveMedia(
  { req, res, url, visits, recipes }: Exchange,
  [kind = '', id = '', name = '']: string[],
  siteRate: number,
): Promise<unknown> {
  const recipe = recipes.get(kind);
  const path = recipe && join(dirname(await mediaFile(recipe, recipes)), name);
  if (!path || !name || !existsSync(path)) return reply(res, 404);

  const video = visits.video(id);
  const { faults } = video;
  const nth = ++video.requests;
  const isManifest = /\.(m3u8|mpd)$/.test(name);
  const hits = (fault: string): boolean =>
    faults[fault] === name && video.pageReads <= Number(faults.times ?? Infinity);
  // yt-dlp takes one look at the media while it reads the page. That is no transfer, and no address expires for it.
  const isFirstLook = video.lookedAt < video.pageReads;
  if (kind !== 'poster' && !isManifest && !isFirstLook && !res.closed) res.once('close', visits.begin(video));

  if (nth <= Number(faults.fail)) return reply(res, 503, { 'retry-after': '1' });
  if (nth <= Number(faults.stall)) return;
  if (lacksCookie(req, faults.cookie)) return reply(res, 401);
  video.lookedAt = video.pageReads;
  const ticket = Number(url.searchParams.get('ticket') ?? video.pageReads);
  if (!isManifest && !isFirstLook && ticket <= Number(faults.expire)) return reply(res, 403);
  if (hits('missing')) return reply(res, 404);
  if (hits('moved')) return reply(res, 302, { location: faults.to ?? '/' });

  const size = Math.floor(statSync(path).size * (hits('truncated') ? Number(faults.keep ?? 0.5) : 1));
  const range = faults.ranges === 'no' ? null : /^bytes=(\d+)-(\d*)$/.exec(req.headers.range ?? '');
  const start = Number(range?.[1] ?? 0);
  const end = Math.min(Number(range?.[2] || size), size - 1);
  if (range && start >= size) return reply(res, 416, { 'content-range': `bytes */${size}` });
  res.writeHead(range ? 206 : 200, {
    'content-type': TYPES[extname(name)] ?? 'application/octet-stream',
    ...(faults.length !== 'no' && { 'content-length': end - start + 1 }),
    ...(faults.ranges !== 'no' && { 'accept-ranges': 'bytes' }),
    ...(range && { 'content-range': `bytes ${start}-${end}/${size}` }),
  });
  if (req.method === 'HEAD' || size === 0) return res.end();

  const rate = Number(faults.rate ?? siteRate);
  const cutAfter = nth <= Number(faults.cut) ? (end - start) / 2 : Infinity;
  // A slow host still sends something ten times a second.
  const file = createReadStream(path, { start, end, highWaterMark: Math.min(65536, Math.ceil(rate / 10)) });
  const began = performance.now();
  async function* paced(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let sent = 0;
    for await (const chunk of chunks) {
      sent += chunk.length;
      if (sent > cutAfter) throw new Error('The connection is cut.');
      const aheadMs = (sent / rate) * 1000 - (performance.now() - began);
      if (aheadMs > 1) await sleep(aheadMs);
      video.bytes += chunk.length;
      yield chunk;
    }
  }
  return pipeline(file, paced, res).catch(() => res.destroy());
}
