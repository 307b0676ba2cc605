import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { freePort } from '@reelpipe/stack';
import { expect, onTestFinished, test } from 'vitest';

async function askInAnotherProcess(preferred) {
  const script = `console.log(String(await (await import('@reelpipe/stack')).freePort(${preferred})))`;
  const args = ['--conditions=@reelpipe/source', '--input-type=module', '--eval', script];
  return Number((await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname })).stdout);
}

test('a port is kept from other processes before anything listens on it, until its owner ends', async () => {
  const ours = await freePort();
  const theirs = await askInAnotherProcess(ours);
  expect(theirs).not.toBe(ours);
  expect(await freePort(theirs)).toBe(theirs);
});

test('a port that is taken on another address is not free', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.2'), 'listening');
  onTestFinished(() => server.close());
  const { port } = server.address();
  expect(await freePort(port)).not.toBe(port);
});
