import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { clientOf } from '@reelpipe/e2e';
import { mediaFile, startSite, startStack } from '@reelpipe/testkit';
import { median, secondsFor } from '../statistics.ts';
import { beginProfile } from './profile.ts';

const ROUNDS = 3;
const PEER = ['-f', 'bv*+ba/b', '-N', '8', '-k', '-x', '--audio-format', 'mp3', '--audio-quality', '2'];
const PEER_PROCESSES = 8;
const WORK = [
  { kind: 'clip', count: 24, target: 0.7 },
  { kind: 'talk', count: 1, target: 0.2 },
  { kind: 'hls', count: 1, target: 0.65 },
  { kind: 'dash', count: 1, target: 0.6 },
];

async function timePeer(links, tries = 5) {
  const folder = await mkdtemp(join(tmpdir(), 'reelpipe-peer-'));
  // A tuned user starts each process once, with its share of the links.
  const shares = [...Map.groupBy(links, (_, n) => n % PEER_PROCESSES).values()];
  async function work(share) {
    const cwd = await mkdtemp(join(folder, 'job-'));
    await promisify(execFile)('yt-dlp', ['--ignore-config', '--quiet', ...PEER, ...share], { cwd });
  }
  try {
    return await secondsFor(() => Promise.all(shares.map(work)));
  } catch (error) {
    // yt-dlp now and then trips over DASH's absent last piece. Only its runs that succeed are timed.
    if (tries === 1 || !/No such file.*-Frag/.test(error.stderr)) throw error;
    console.log('yt-dlp failed, and runs again.');
    return await timePeer(links, tries - 1);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Asking costs processor time that the peer does not pay, so it asks often only near the end. */
async function untilFinished(api) {
  for (let left; (left = (await api.get('downloads?state=unfinished&limit=1')).total) > 0;)
    await sleep(left > 4 ? 500 : 100);
}

async function timeReelpipe(stack, links) {
  const api = clientOf(stack);
  const endProfile = beginProfile(stack);
  let ids;
  const seconds = await secondsFor(async () => {
    ids = await api.addAll(links);
    await untilFinished(api);
  });
  const profile = endProfile();
  const broken = (await Promise.all(ids.map(api.download))).find(
    (download) => !download.videoDownloadUrl || !download.audioDownloadUrl,
  );
  if (broken) throw new Error(`A download did not finish: ${JSON.stringify(broken)}`);
  await api.send('POST', 'downloads/bulk', { action: 'delete', ids });
  await api.until(api.objectsOf, (objects) => objects.length === 0);
  return { seconds, ...profile };
}

/** `--clip`, `--talk`, `--hls` and `--dash` choose the work. A miss prints its profile, and `--profile` prints all. */
export async function run(flags) {
  const chosen = WORK.filter(({ kind }) => flags.includes(`--${kind}`));
  const work = chosen.length > 0 ? chosen : WORK;
  await Promise.all(['poster', ...work.map(({ kind }) => kind)].map((kind) => mediaFile(kind)));
  const site = await startSite({ rate: 4_000_000, latency: 30 });
  const stack = await startStack({
    env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1', REELPIPE_TRASH_DAYS: '0', REELPIPE_LOG_LEVEL: 'debug' },
  });
  const api = clientOf(stack);
  const table = {};
  try {
    await api.until(
      () => api.get('status'),
      ({ workers }) => workers[0]?.ytdlpVersion,
    );
    for (const { kind, count, target } of work) {
      const [peer, ours] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        const links = Array.from({ length: count }, (_, n) => `${site.origin}/watch/${kind}/${kind}-${round}-${n}`);
        peer.push(await timePeer(links));
        ours.push(await timeReelpipe(stack, links));
        console.log(
          `${kind}, round ${round + 1}: yt-dlp ${peer.at(-1).toFixed(1)} s, Reelpipe ${ours.at(-1).seconds.toFixed(1)} s`,
        );
      }
      const middle = ours.find(({ seconds }) => seconds === median(ours.map((each) => each.seconds)));
      const [peerSeconds, ourSeconds, share] = [median(peer), middle.seconds, middle.seconds / median(peer)].map(
        (value) => +value.toFixed(2),
      );
      table[`${count} × ${kind}`] = { 'tuned yt-dlp, s': peerSeconds, 'Reelpipe, s': ourSeconds, share, target };
      if (share > target || flags.includes('--profile')) {
        console.log(`Reelpipe's median round of ${kind}:`);
        console.table(middle.steps);
        console.table(middle.processor);
      }
    }
    console.table(table);
  } finally {
    await Promise.all([stack.stop(), site.close()]);
  }
}
