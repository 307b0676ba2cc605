import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { turbo } from '../../../bin/lib/turbo.js';
import { tempFolder } from './support/command.ts';

test('a run ends with the output of each task that failed, and of no other', async () => {
  const cwd = await tempFolder();
  const write = (file, content) => writeFileSync(join(cwd, file), JSON.stringify(content));
  const scripts = {
    '@x/a': 'echo $((40 + 1)); exit 1',
    '@x/b': 'echo $((40 + 2))',
    '@x/c': 'echo $((40 + 3)) >&2; exit 1',
  };
  for (const [name, script] of Object.entries(scripts)) {
    mkdirSync(join(cwd, name), { recursive: true });
    write(`${name}/package.json`, { name, scripts: { test: script } });
  }
  write('package.json', {
    name: 'root',
    packageManager: 'npm@11.0.0',
    workspaces: ['@x/*'],
    scripts: { lint: 'echo 44; exit 1' },
  });
  write('package-lock.json', { lockfileVersion: 3, packages: {} });
  write('turbo.json', { tasks: { test: { cache: false }, '//#lint': { cache: false } } });
  const printed = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => printed.mockRestore());

  expect(await turbo({ cwd, env: process.env, stdio: 'ignore' }, ['test', 'lint'])).toBe(1);
  const numbers = printed.mock.calls.flat().filter((line) => /^\d+$/.test(line));
  expect(numbers.toSorted()).toEqual(['41', '43', '44']);
});
