import { expect, test } from 'vitest';
import { violations } from './support/order-violations.ts';

test('the check of the journal finds a gap, a step back and a repeat without a crash', () => {
  const ran = (sequence) => ['start', 'done'].map((type) => ({ type, key: 0, sequence, workerId: 'w' }));
  const killed = (victim) => ({ type: 'killed', victim });
  expect(violations([ran(0), killed('w'), ran(0), ran(1)].flat())).toEqual([]);
  expect(violations([ran(0), ran(2)].flat())).not.toEqual([]);
  expect(violations([ran(0), ran(1), killed('w'), ran(0)].flat())).not.toEqual([]);
  expect(violations([ran(0), killed('other'), ran(0)].flat())).not.toEqual([]);
});
