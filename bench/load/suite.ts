import { setTimeout as sleep } from 'node:timers/promises';
import { clientOf, memoryOf, processTree } from '@reelpipe/e2e';
import { mediaFile, startSite, startStack } from '@reelpipe/testkit';
import { latencyUnderLoad } from './latency.ts';

const KINDS = { marathon: ['video.mp4', '-stream_loop 9 -i @talk -c copy'] };
const VIEWERS = 50;
const SEEKS = 10;

/** The most memory that was in use while `work` ran, in megabytes. */
async function peaksDuring(stack, work, everyMs = 250) {
  const peaks = { web: 0, worker: 0, 'worker with children': 0 };
  function look() {
    const worker = stack.pid('worker-1');
    const tree = processTree(worker).reduce((sum, pid) => sum + memoryOf(pid, 'Pss'), 0);
    const now = { web: memoryOf(stack.pid('web')), worker: memoryOf(worker), 'worker with children': tree };
    for (const [name, value] of Object.entries(now)) peaks[name] = Math.max(peaks[name], Math.round(value));
  }
  const timer = setInterval(look, everyMs);
  await work().finally(() => clearInterval(timer));
  look();
  return peaks;
}

async function download(api, links) {
  const ids = await api.addAll(links);
  await api.drained(900_000);
  const downloads = await Promise.all(ids.map(api.download));
  const broken = downloads.find(({ state }) => state !== 'finished');
  if (broken) throw new Error(`A download did not finish: ${JSON.stringify(broken)}`);
  return downloads[0];
}

/** Each viewer asks for the rest of the file from some point, reads a little, lingers, and hangs up. */
async function view(url, size, viewer) {
  for (let seek = 0; seek < SEEKS; seek++) {
    const start = Math.floor((((viewer * SEEKS + seek) * 0.618) % 0.9) * size);
    const reader = (await fetch(url, { headers: { range: `bytes=${start}-` } })).body.getReader();
    await reader.read();
    await sleep(200);
    await reader.cancel();
  }
}

export async function run() {
  await Promise.all([mediaFile('poster'), mediaFile(KINDS.marathon)]);
  const [open, throttled] = await Promise.all([
    startSite({ kinds: KINDS }),
    startSite({ rate: 4_000_000, latency: 30 }),
  ]);
  const stack = await startStack({ env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1' } });
  const api = clientOf(stack);
  try {
    await sleep(10_000);
    const memory = { 'just started': await peaksDuring(stack, () => sleep(2000)) };
    for (const [kind, size] of [
      ['talk', '160 MB'],
      ['marathon', '1.6 GB'],
    ]) {
      let file;
      memory[`downloading ${size}`] = await peaksDuring(
        stack,
        async () => (file = await download(api, [`${open.origin}/watch/${kind}/${kind}`])),
      );
      const viewers = () =>
        Promise.all(
          Array.from({ length: VIEWERS }, (_, n) => view(stack.origin + file.playUrl, file.sizeBytes * 0.8, n)),
        );
      memory[`${VIEWERS} viewers of ${size}`] = await peaksDuring(stack, viewers);
    }
    const burst = Array.from({ length: 24 }, (_, n) => `${throttled.origin}/watch/clip/burst-${n}`);
    memory['a burst of 24 clips'] = await peaksDuring(stack, () => download(api, burst));
    console.log('Peak memory, in MB:');
    console.table(memory);
    await latencyUnderLoad(stack, throttled);
  } finally {
    await Promise.all([stack.stop(), open.close(), throttled.close()]);
  }
}
