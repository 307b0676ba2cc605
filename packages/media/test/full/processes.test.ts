import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, readlink, rename, writeFile } from 'node:fs/promises';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { openMedia, openSite, run, tempFolder } from '../harness.ts';

const site = await openSite({
  // Small to fetch and slow to encode.
  slow: ['video.mkv', '-stream_loop 999 -i @still -c copy'],
  still: ['video.mkv', '-f lavfi -i color=s=1280x720:r=30:d=1 -c:v libx264 -preset ultrafast -pix_fmt yuv444p'],
});
const STANDALONE = { REELPIPE_YTDLP_BINARY: (await run('sh', ['-c', 'command -v yt-dlp'])).stdout.trim() };
const warm = await openMedia(site.origin);
const standalone = await openMedia(site.origin, STANDALONE);

/** The living processes that work in `folder` or below it. */
async function workingIn(folder) {
  const found = [];
  for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
    const cwd = await readlink(`/proc/${pid}/cwd`).catch(() => '');
    const command = cwd.startsWith(folder) && (await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => ''));
    if (command) found.push({ pid, command });
  }
  return found;
}

async function waitFor(word, folder) {
  const find = async () => (await workingIn(folder)).find(({ command }) => command.includes(word));
  let found;
  await expect.poll(async () => (found = await find())).toBeDefined();
  return found.pid;
}

describe('an abort ends every process before it is reported', () => {
  test.for([
    ['a fork and its aria2c', warm, '/watch/short/a?rate=10000', '--split'],
    ['a standalone yt-dlp and its aria2c', standalone, '/watch/short/b?rate=10000', '--all-proxy'],
    ['ffmpeg', warm, '/watch/slow/c', 'libx264'],
  ])('%s', async ([, { download }, link, word]) => {
    const [cancel, folder] = [new AbortController(), await tempFolder()];
    const attempt = download(link, { folder, signal: cancel.signal });
    await waitFor(word, folder);
    const reason = new Error('cancelled');
    cancel.abort(reason);
    await expect(attempt).rejects.toBe(reason);
    expect(await workingIn(folder)).toEqual([]);
  });
});

test('an encoder runs at low priority, and its death is a passing fault', async () => {
  const folder = await tempFolder();
  const attempt = warm.download('/watch/slow/killed', { folder });
  const pid = await waitFor('libx264', folder);
  expect(getPriority(pid)).toBeGreaterThanOrEqual(10);
  process.kill(pid, 'SIGKILL');
  await expect(attempt).rejects.toMatchObject({ code: 'internal', retryable: true });
});

test('a worker that is killed leaves no process and no private file', async ({ onTestFinished }) => {
  const folder = await tempFolder('reelpipe-test-');
  const links = ['/watch/short/orphan?rate=10000', '/watch/slow/orphan-2'].map((path) => site.origin + path);
  const args = ['--conditions=@reelpipe/source', join(import.meta.dirname, 'lone-worker.ts'), ...links];
  const worker = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, TMPDIR: folder } });
  onTestFinished(() => worker.kill('SIGKILL'));
  await Promise.all(['--all-proxy', 'libx264', 'fork-server.py'].map((word) => waitFor(word, folder)));
  worker.kill('SIGKILL');
  await expect.poll(() => workingIn(folder)).toEqual([]);
  expect((await readdir(folder)).sort()).toEqual(['run-0', 'run-1']);
});

test('a newer yt-dlp is followed, and a broken one is passed over', async () => {
  const REELPIPE_YTDLP_DIR = await tempFolder();
  async function install(version, module) {
    const source = join(REELPIPE_YTDLP_DIR, version);
    await mkdir(join(source, 'yt_dlp'), { recursive: true });
    await writeFile(join(source, '__main__.py'), 'import yt_dlp\nyt_dlp.main(None)');
    await writeFile(join(source, 'yt_dlp', '__init__.py'), module);
    await run('python3', ['-m', 'zipapp', source, '-p', '/usr/bin/env python3']);
    await rename(`${source}.pyz`, join(REELPIPE_YTDLP_DIR, 'yt-dlp'));
  }
  const standIn = (version) => `class version: __version__ = '${version}'
def main(args):
    print('{"id": "x", "title": "${version}", "url": "${site.origin}"}')
    raise SystemExit(0)`;

  await install('first', standIn('first'));
  const { media, discover } = await openMedia(site.origin, { REELPIPE_YTDLP_DIR });
  const title = async () => (await discover('/watch/tiny/real')).title;
  expect(await title()).toBe('first');
  await install('second', standIn('second'));
  expect([await title(), media.ytdlpVersion()]).toEqual(['second', 'second']);
  await install('broken', 'raise ImportError');
  expect(await title()).toBe('Video real');
});

test('the warm yt-dlp ends when unused, is not started to tell its version, and comes back for a link', async ({
  onTestFinished,
}) => {
  const folder = await tempFolder('reelpipe-test-');
  vi.stubEnv('TMPDIR', folder).useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'performance'],
    shouldAdvanceTime: true,
  });
  onTestFinished(() => void vi.unstubAllEnvs().useRealTimers());
  const { media, discover } = await openMedia(site.origin);
  await discover('/watch/tiny/before');
  const isWarm = async () => (await workingIn(folder)).some(({ command }) => command.includes('fork-server.py'));
  expect(await isWarm()).toBe(true);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(media.ytdlpVersion()).toBe(warm.media.ytdlpVersion());
  await expect.poll(isWarm).toBe(false);
  expect((await discover('/watch/tiny/after')).title).toBe('Video after');
});

test('a standalone yt-dlp does the whole job', async () => {
  const { video, path } = await standalone.download('/watch/shorthls/standalone');
  expect(existsSync(path(video))).toBe(true);
  expect(standalone.media.ytdlpVersion()).toBe(warm.media.ytdlpVersion());
});
