import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { startSite, startStack } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { commandIn, tempFolder } from '../support/command.ts';

/** Packs the installed yt-dlp as its makers do, under another version. */
const PACK = `
import pathlib, shutil, sys, yt_dlp, zipapp
folder, version = pathlib.Path(sys.argv[1]), sys.argv[2]
shutil.copytree(yt_dlp.__path__[0], folder / 'source/yt_dlp', ignore=shutil.ignore_patterns('__pycache__'))
with open(folder / 'source/yt_dlp/version.py', 'a') as file:
    print(f'__version__ = {version!r}', file=file)
zipapp.create_archive(folder / 'source', folder / 'yt-dlp', '/usr/bin/env python3', 'yt_dlp:main')
`;

async function pack(version) {
  const folder = await tempFolder();
  execFileSync('python3', ['-c', PACK, folder, version]);
  return readFile(join(folder, 'yt-dlp'));
}

test('a worker updates yt-dlp by itself, and follows the command without a restart', async () => {
  let newest = await pack('2099.01.01');
  const releases = createServer((request, response) =>
    response.end(request.url.endsWith('SUMS') ? `${hash('sha256', newest)}  yt-dlp\n` : newest),
  );
  await once(releases.listen(0, '127.0.0.1'), 'listening');
  const site = await startSite();
  const stack = await startStack({
    env: {
      REELPIPE_ALLOW_HOSTS: '127.0.0.1',
      REELPIPE_YTDLP_UPDATE: 'stable',
      REELPIPE_YTDLP_RELEASE_URL: `http://127.0.0.1:${releases.address().port}`,
    },
  });
  onTestFinished(() => Promise.all([stack.stop(), site.close()]));
  const reelpipe = commandIn(stack.home);

  async function expectToRunOn(version) {
    expect((await reelpipe(['add', '--wait', `${site.origin}/watch/shorthls/${version}`])).code).toBe(0);
    await expect.poll(async () => (await reelpipe(['status', '--json'])).json().workers[0].ytdlpVersion).toBe(version);
  }
  await expect.poll(() => readFile(join(stack.home, 'logs/worker-1.log'), 'utf8')).toContain('Updated yt-dlp');
  await expectToRunOn('2099.01.01');

  newest = await pack('2099.02.02');
  expect((await reelpipe(['update-ytdlp'])).stdout).toContain('Updated yt-dlp to 2099.02.02');
  releases.close().closeAllConnections();
  expect(await reelpipe(['update-ytdlp'])).toMatchObject({ code: 1, stderr: expect.stringContaining('stays in use') });
  await expectToRunOn('2099.02.02');
});
