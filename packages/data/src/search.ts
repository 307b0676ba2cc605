import type { DownloadRecord } from './record.ts';

const SEARCHED_CHARACTERS = 20_000;

/** Letters whose stroke Unicode does not treat as an accent. */
const STROKED: Record<string, string> = { Ø: 'O', Ł: 'L', Đ: 'D', Ħ: 'H', Æ: 'AE', Œ: 'OE', '’': "'" };

/** The distinct words of a text, without case or accents. */
export function searchWords(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .toLowerCase()
    .toUpperCase()
    .replace(/\p{Mn}/gu, '')
    .replace(/[ØŁĐĦÆŒ’]/g, (letter) => STROKED[letter] ?? letter);
  return [...new Set(folded.split(/[\s\p{Cc}]+/u).filter(Boolean))];
}

export const searchTextOf = ({ title, uploader, url, description }: DownloadRecord): string =>
  searchWords([title, uploader, url, description].join(' ').slice(0, SEARCHED_CHARACTERS)).join(' ');

/** Patterns that match each word of a query literally. */
export const searchPatterns = (query: string): string[] =>
  searchWords(query).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
