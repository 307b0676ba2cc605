import type { DownloadRecord } from '@reelpipe/data';

type Described = Pick<
  DownloadRecord,
  'id' | 'url' | 'title' | 'description' | 'uploader' | 'durationSeconds' | 'createdAt'
>;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** XML has no way at all to write most control characters. */
const escape = (text: string): string =>
  text
    .toWellFormed()
    .replace(/(?![\t\n])[\p{Cc}\ufffe\uffff]/gu, '')
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '');

const element = (name: string, text: string | null, attributes = ''): string =>
  text ? `  <${name}${attributes}>${escape(text)}</${name}>\n` : '';

/** `lockdata` stops Jellyfin from replacing all this with a film or an album of the same name. */
const document = (root: string, elements: string[]): string =>
  `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<${root}>\n${elements.join('')}${element('lockdata', 'true')}</${root}>\n`;

export const movieNfo = ({ id, url, title, description, uploader, durationSeconds, createdAt }: Described): string =>
  document('movie', [
    element('title', title ?? url),
    element('plot', description),
    element('studio', uploader),
    element('runtime', durationSeconds ? String(Math.max(Math.round(durationSeconds / 60), 1)) : null),
    element('uniqueid', id, ' type="reelpipe" default="true"'),
    element('dateadded', createdAt.toISOString().slice(0, 19).replace('T', ' ')),
  ]);

export const albumNfo = ({ url, title, description, uploader }: Described): string =>
  document('album', [element('title', title ?? url), element('artist', uploader), element('review', description)]);
