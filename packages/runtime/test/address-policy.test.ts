import { expect, test } from 'vitest';
import { mayFetch, parseAllowedHost } from '../src/index.ts';

// The rule alone: nothing here makes a connection.
const may = (allowed, address, host = address, port = 80) =>
  mayFetch(allowed.map(parseAllowedHost), { host, port, address });

test.each(
  '127.0.0.2 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1 [::1] fe80::1 fd00::1 ::ffff:127.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1::'.split(
    ' ',
  ),
)('%s is refused', (address) => {
  expect(may([], address)).toBe(false);
});

test.each(['93.184.215.14', '2606:2800:21f::1', '::ffff:93.184.215.14', '64:ff9b::5db8:d70e'])(
  '%s is public',
  (address) => {
    expect(may([], address)).toBe(true);
  },
);

test('an entry allows its host, its port or its network, and no more', () => {
  expect(may(['NAS.local'], '10.0.0.5', 'nas.local.')).toBe(true);
  expect(may(['nas.local'], '10.0.0.5', 'other.local')).toBe(false);
  expect(may(['127.0.0.1:8100'], '127.0.0.1', 'localhost', 8100)).toBe(true);
  expect(may(['127.0.0.1:8100'], '127.0.0.1', '127.0.0.1', 8101)).toBe(false);
  expect(may(['nas:80'], '10.0.0.5', 'nas', 81)).toBe(false);
  expect(may(['10.0.0.0/24', '::1'], '::ffff:10.0.0.9')).toBe(true);
  expect(may(['10.0.0.0/24', 'fd00::/8'], '10.0.1.9')).toBe(false);
  expect(may(['[::1]:80'], '::1', '[::1]')).toBe(true);
});
