import type { DownloadRecord } from './record.ts';

const SEARCHED_CHARACTERS = 20_000;

/** Letters whose stroke Unicode does not treat as an accent. */
const STROKED: Record<string, string> = { Ø: 'O', Ł: 'L', Đ: 'D', Ħ: 'H', Æ: 'AE', Œ: 'OE', '’': "'" };

/** The text without case or accents. */
export const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .toUpperCase()
    .replace(/\p{Mn}/gu, '')
    .replace(/[ØŁĐĦÆŒ’]/g, (letter) => STROKED[letter] ?? letter);

export const searchWords = (text: string): string[] => [
  ...new Set(
    fold(text)
      .split(/[\s\p{Cc}]+/u)
      .filter(Boolean),
  ),
];

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** Distinct whole words without punctuation, in scripts that are written without spaces too. */
export function spokenWords(text: string): string[] {
  const words = [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike);
  return [...new Set(words.map(({ segment }) => fold(segment)))];
}

export const searchTextOf = ({ title, uploader, url, description }: DownloadRecord): string =>
  searchWords([title, uploader, url, description].join(' ').slice(0, SEARCHED_CHARACTERS)).join(' ');
