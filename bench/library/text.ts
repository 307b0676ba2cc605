import * as fc from 'fast-check';

/** A search costs more the more often its letters occur, so these are about as frequent as they are in English. */
const LETTERS = 'eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz';

const word = fc.string({ unit: fc.constantFrom(...LETTERS), minLength: 3, maxLength: 10 });
const VOCABULARY = await fc.sample(word, { seed: 1, numRuns: 50_000, unbiased: true });

const words = (n, count) =>
  Array.from({ length: count }, (_, k) => VOCABULARY[(n * 7919 + k * 104_729) % VOCABULARY.length]).join(' ');

/** Queries, each with the share of the library that it finds. The first has only the commonest letters. */
export const SEARCHES = {
  'in no download': ['attention', 0],
  'in one in 100': ['tutorial', 0.01],
  'in every download': ['episode', 1],
};

/** About 300 characters a download. */
export const fieldsOf = (n, spell) => ({
  title: spell(`${words(n, 5)} ${n % 100 ? 'story' : 'tutorial'} episode ${n}`),
  description: spell(words(n + 1, 32)),
});

export const inCyrillic = (text) =>
  text.replace(/[a-z]/g, (letter) => 'абцдефгхижклмнопщрстувшюыз'[letter.charCodeAt(0) - 97]);
