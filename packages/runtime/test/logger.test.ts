import { expect, test } from 'vitest';
import { createLogger } from '../src/index.ts';

test('a log line is JSON, and holds no password from an address or an error', () => {
  const lines = [];
  const err = Object.assign(new Error('cannot reach amqp://user:hunter2@broker/'), { command: { args: ['hunter2'] } });
  createLogger('test', 'info', { write: (line) => lines.push(line) }).error(
    { err, downloadId: 'abc' },
    'redis://:hunter2@cache',
  );
  expect(lines.join()).not.toContain('hunter2');
  expect(JSON.parse(lines[0])).toMatchObject({
    level: 'error',
    downloadId: 'abc',
    err: { message: 'cannot reach amqp://***@broker/' },
  });
});
