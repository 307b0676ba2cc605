import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRange } from '../src/http/range.ts';

const seeded = { seed: 20260101, numRuns: 1000 };
const small = fc.nat(40);

function taken(header, size) {
  const range = parseRange(header, size);
  return range === 'unsatisfiable'
    ? []
    : Array.from({ length: range.end - range.start + 1 }, (_, at) => range.start + at);
}

test('a range takes exactly the bytes that it names and the file has', async () => {
  await fc.assert(
    fc.property(small, small, small, (size, first, last) => {
      const all = [...Array(size).keys()];
      expect(taken(`bytes=${first}-${last}`, size)).toEqual(all.filter((at) => at >= first && at <= last));
      expect(taken(`bytes=${first}-`, size)).toEqual(all.filter((at) => at >= first));
      expect(taken(`bytes=-${last}`, size)).toEqual(all.filter((at) => size - at <= last));
    }),
    seeded,
  );
});

test('no header leads outside the file', async () => {
  const header = fc.string({ unit: fc.constantFrom(...'019-, e.', '9'.repeat(400)), maxLength: 5 });
  await fc.assert(
    fc.property(header, small, (text, size) => {
      const range = parseRange(`bytes=${text}`, size);
      if (typeof range === 'object')
        expect(0 <= range.start && range.start <= range.end && range.end < size).toBe(true);
    }),
    seeded,
  );
});
