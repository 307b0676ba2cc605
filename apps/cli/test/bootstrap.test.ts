import { hash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { CHECKOUT } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { requireSupportedSystem } from '../../../bin/lib/system.js';
import { finish, tempFolder } from './support/command.ts';

/** Notes how it was called, and fails, so that nothing is installed. */
const INSTALLER = '#!/bin/sh\necho "$@" > "$XDG_CACHE_HOME/called"\nexit 7\n';

/** Starts on a machine with no conda of any kind, beside a release that publishes `checksum`. */
async function startBare(checksum) {
  const release = createServer((request, response) =>
    response.end(request.url.endsWith('.sha256') ? checksum : INSTALLER),
  );
  await once(release.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => release.close());
  const cache = join(await tempFolder(), 'cache');
  const env = {
    PATH: '/nowhere',
    XDG_CACHE_HOME: cache,
    REELPIPE_MICROMAMBA_URL: `http://127.0.0.1:${release.address().port}`,
  };
  return { cache, ...(await finish([process.execPath, join(CHECKOUT, 'bin/reelpipe.js'), 'up'], { env })) };
}

test('micromamba is fetched, verified, and asked for what environment.yml pins', async () => {
  const { cache, code, stderr } = await startBare(`${hash('sha256', INSTALLER)}\n`);
  expect(readFileSync(join(cache, 'called'), 'utf8')).toMatch(/--override-channels --channel conda-forge .*nodejs=24/);
  expect([code, stderr]).toEqual([1, expect.stringContaining('failed (exit code 7)')]);
});

test('a micromamba that does not match its checksum is neither kept nor run', async () => {
  const { cache, code, stderr } = await startBare(hash('sha256', 'another program'));
  expect([code, stderr]).toEqual([1, expect.stringContaining('does not match its published checksum')]);
  expect(['called', 'reelpipe/micromamba/micromamba'].filter((name) => existsSync(join(cache, name)))).toEqual([]);
});

test.each([{ platform: 'darwin' }, { platform: 'win32' }, { arch: 'arm64' }, { glibc: undefined }, { glibc: '2.17' }])(
  '%o is pointed to Compose and WSL2',
  (difference) => {
    const supported = { platform: 'linux', arch: 'x64', glibc: '2.28', node: '20.0.0' };
    requireSupportedSystem(supported);
    expect(() => requireSupportedSystem({ ...supported, ...difference })).toThrow(/docker compose up.*WSL2/);
  },
);
