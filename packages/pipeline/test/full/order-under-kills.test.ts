import { test } from 'vitest';
import { checkOrderUnderKills } from '../support/order-under-kills.ts';

const faults = ['kill', 'leave', 'kill', 'broker', 'kill', 'leave', 'kill', 'kill', 'broker', 'kill'];

test('10,000 messages on 100 keys stay in order while workers and the broker die', { timeout: 600_000 }, () =>
  checkOrderUnderKills({ messages: 10_000, faults }),
);
