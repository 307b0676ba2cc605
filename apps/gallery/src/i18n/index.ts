import { en } from './en.ts';
import { ptBR } from './pt-br.ts';

const spoken = navigator.languages.find((tag) => /^(en|pt)\b/i.test(tag)) ?? 'en';

/** The page's words, in the first of the browser's languages that it speaks. */
export const t = /^pt/i.test(spoken) ? ptBR : en;

/** Dates and numbers keep the reader's region, as in `en-GB`. */
export const locale = t === en ? spoken : t.language;
