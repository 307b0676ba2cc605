import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { url } from './support/index.ts';
import { readmeExample } from './support/readme.ts';

test("the README's example runs, and leaves nothing behind that keeps its process alive", async () => {
  const args = ['--conditions=@reelpipe/source', '--input-type=module-typescript', '--eval', readmeExample];
  const options = { cwd: import.meta.dirname, env: { AMQP_URL: url }, stdio: ['ignore', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, args, options);
  onTestFinished(() => child.kill('SIGKILL'));
  const lines = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));

  await expect
    .poll(() => lines.toSorted())
    .toEqual(['Failed at pack: No box is large enough.', 'Shipped a book to c-17.', 'Shipped a vase to c-17.']);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
