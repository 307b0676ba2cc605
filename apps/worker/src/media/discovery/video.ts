import { z } from 'zod';
import { checkDuration, liveStream } from '../failures.ts';
import type { Description, DiscoveredVideo } from '../types.ts';
import { formatSchema, type Format, type Info, type Result } from '../ytdlp/info.ts';
import { withoutSmuggledData } from './entries.ts';

/** What yt-dlp's downloaders read besides a format's own fields. Extractors may set these on the video as a whole. */
const FOR_DOWNLOADERS = [
  'http_headers',
  'downloader_options',
  'hls_aes',
  'extra_param_to_segment_url',
  'extra_param_to_key_url',
  'impersonate',
  'request_data',
];

export const describe = (result: Result): Description => ({
  title: result.title || null,
  description: result.description || null,
  uploader: result.uploader || result.channel || null,
  posterUrl: result.thumbnail ?? result.thumbnails?.at(-1)?.url ?? null,
});

export function toVideo(video: Result, link: { url: string; item: number | null }, maxHours: number): DiscoveredVideo {
  // The pieces of a stream that has only just ended cannot be listed ahead.
  if (/^is_(live|upcoming)$/.test(video.live_status ?? '') || video.protocol?.includes('generator')) throw liveStream();
  checkDuration(video.duration, maxHours);
  const description = describe(video);
  const durationSeconds = video.duration || null;
  const { title, uploader } = description;
  const info: Info = { title, uploader, durationSeconds, formats: chosenFormats(video) };
  return {
    kind: 'video',
    ...description,
    durationSeconds,
    identity: identify(video, link),
    info: JSON.stringify(info),
  };
}

function chosenFormats(video: Result): Format[] {
  const shared = Object.fromEntries(FOR_DOWNLOADERS.map((field) => [field, video[field]]));
  const offered = z.array(formatSchema).catch([]).parse(video.formats);
  const single = offered.find((format) => format.format_id === video.format_id) ?? soleFormat(video);
  const chosen = z.array(formatSchema).safeParse(video.requested_formats).data ?? [formatSchema.parse(single)];
  return chosen.map((format) => ({ ...shared, ...format }));
}

/** An extractor that offers one format may describe it in the video's own fields. */
function soleFormat(video: Result): object {
  const fields = ['url', 'ext', 'format_id', 'protocol', 'vcodec', 'acodec', 'filesize', 'cookies', 'manifest_url'];
  return Object.fromEntries([...fields, 'fragments', 'fragment_base_url'].map((field) => [field, video[field]]));
}

/** Their ids are known to be unique across all of the site's host names. */
const MAIN_SITES = /^(Youtube|Twitter|Facebook)/;
/** They read any site's pages, and make an id up from a file name. */
const GENERIC = /^(Generic|HTML5MediaEmbed|QuotedHTML)/;

function identify(video: Result, link: { url: string; item: number | null }): string {
  const extractor = video.extractor_key ?? 'Generic';
  const page = withoutSmuggledData(video.webpage_url ?? link.url);
  if (!video.id || GENERIC.test(extractor)) return JSON.stringify([page, link.item]);
  if (MAIN_SITES.test(extractor)) return JSON.stringify([extractor, video.id]);
  // Self-hosted software counts its ids on each host, and some extractors give a page's videos one id.
  return JSON.stringify([extractor, video.id, URL.parse(page)?.host.replace(/^(www|m)\./, ''), link.item]);
}
