import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileNameFor } from '../src/index.ts';

test.each([
  ['Ação — 日本語', 'Ação — 日本語.mp4'],
  ['A/B: "c", 100%', "A-B - 'c', 100%.mp4"],
  ['../../etc/passwd', 'etc-passwd.mp4'],
  ['--exec rm', 'exec rm.mp4'],
  ['two\r\nlines... ', 'two lines.mp4'],
  ['NUL', '_NUL.mp4'],
  ['com1.txt', '_com1.txt.mp4'],
  ['evil\u202eexe', 'evilexe.mp4'],
  [' . ', 'download.mp4'],
  [null, 'download.mp4'],
])('%j is saved as %s', (title, name) => expect(fileNameFor(title, 'mp4')).toBe(name));

test('a long title is cut between whole emoji', () => {
  expect(fileNameFor('👩‍👩‍👧'.repeat(300), 'mp3')).toBe(`${'👩‍👩‍👧'.repeat(12)}.mp3`);
});

test('every title gives a name that Windows, macOS and Linux accept', async () => {
  const awkward = fc.constantFrom(...'/\\:*?"<>|. \0\n', 'CON', 'aux', '😀', '한', '\ud83d');
  const titles = fc.oneof(
    ...['binary', 'grapheme', awkward].map((unit) => fc.string({ unit, maxLength: 400, size: 'max' })),
  );
  await fc.assert(
    fc.property(fc.oneof(titles, fc.string({ unit: awkward })), (title) => {
      const name = fileNameFor(title, 'opus');
      expect(name).toMatch(/^[^. -].*(?<![. ])\.opus$/su);
      expect(name).not.toMatch(/[/\\:*?"<>|\p{Cc}\p{Cs}]|^(con|prn|aux|nul) *\./iu);
      expect(Math.max(Buffer.byteLength(name), name.normalize('NFD').length)).toBeLessThanOrEqual(255);
    }),
    { seed: 20260101, numRuns: 500 },
  );
});
