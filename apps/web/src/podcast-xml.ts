import { extname } from 'node:path';
import { MEDIA_TYPES, type Bucket } from '@reelpipe/contracts';
import type { DownloadRecord, StoredFile } from '@reelpipe/data';
import escapeHtml from 'escape-html';

export interface Podcast {
  title: string;
  description: string | null;
  author: string | null;
  link: string;
  /** The feed's own address. */
  self: string;
  image: StoredFile | undefined;
  episodes: DownloadRecord[];
  media: 'audio' | 'video';
  addressOf: (bucket: Bucket, file: StoredFile) => string;
}

/** XML has no way to write these, not even escaped. */
const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escape = (value: string | number): string => escapeHtml(String(value).replace(FORBIDDEN, ''));
const element = (name: string, value: string | number | null | undefined): string =>
  value === null || value === undefined ? '' : `<${name}>${escape(value)}</${name}>`;

/** Readers take a description as HTML, so a site's text is escaped once more to stay text there. */
const description = (text: string | null): string =>
  element('description', text && escapeHtml(text).replace(/\r?\n/g, '<br>'));

/** RSS 2.0 with Apple's podcast tags. An episode without a file of the feed's kind is left out. */
export function podcastXml({ media, addressOf, ...podcast }: Podcast): string {
  const artwork = (image: StoredFile | undefined) =>
    image ? `<itunes:image href="${escape(addressOf('image', image))}"/>` : '';

  function item({ id, url, title, uploader, durationSeconds, finishedAt, files, ...episode }: DownloadRecord): string {
    const file = files[media];
    if (!file) return '';
    const type = MEDIA_TYPES[extname(file.name).slice(1)] ?? '';
    return [
      `<item><guid isPermaLink="false">${id}</guid>`,
      element('title', title ?? withoutSignIn(url)),
      description(episode.description),
      element('link', withoutSignIn(url)),
      element('pubDate', finishedAt?.toUTCString()),
      `<enclosure url="${escape(addressOf(media, file))}" length="${file.size}" type="${type}"/>`,
      element('itunes:author', uploader),
      element('itunes:duration', durationSeconds && Math.round(durationSeconds)),
      artwork(files.image),
      '</item>',
    ].join('');
  }

  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:atom="http://www.w3.org/2005/Atom">',
    '<channel>',
    element('title', podcast.title),
    description(podcast.description ?? podcast.title),
    element('link', podcast.link),
    `<atom:link href="${escape(podcast.self)}" rel="self" type="application/rss+xml"/>`,
    element('itunes:author', podcast.author),
    // Keeps a private feed out of public directories.
    element('itunes:block', 'Yes'),
    artwork(podcast.image ?? podcast.episodes.find(({ files }) => files.image)?.files.image),
    ...podcast.episodes.map(item),
    '</channel></rss>',
  ]
    .filter(Boolean)
    .join('\n');
}

/** A link may hold a user and password, and a feed's readers are trusted less than the owner. */
export const withoutSignIn = (url: string): string => url.replace(/(?<=^https?:\/\/)[^/]*@/, '');
