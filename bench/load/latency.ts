import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { clientOf } from '@reelpipe/e2e';
import { percentile } from '../statistics.ts';

const VISITOR = join(import.meta.dirname, 'visitor.ts');
const SAMPLES = 1000;
const WAITING = 1000;

const ms = (seconds, share) => Math.round(1000 * percentile(seconds, share));

export async function latencyUnderLoad(stack, site) {
  const api = clientOf(stack);
  const link = (name) => `${site.origin}/watch/clip/${name}`;
  const running = async () => (await api.step('download')).running;
  await api.addAll(Array.from({ length: WAITING + 200 }, (_, n) => link(`waiting-${n}`)));
  await api.until(running, (count) => count > 0);

  const visit = [VISITOR, `${stack.origin}/api/downloads`, link('extra-'), SAMPLES];
  const times = JSON.parse((await promisify(execFile)(process.execPath, visit)).stdout);

  const { total } = await api.get('downloads?state=queued&limit=1');
  console.log(
    `Over ${SAMPLES} requests each, which ended with ${await running()} downloads running and ${total} waiting:`,
  );
  console.table(
    Object.fromEntries(
      Object.entries(times).map(([name, all]) => [
        name,
        { 'median, ms': ms(all, 0.5), '99th percentile, ms': ms(all, 0.99), 'slowest, ms': ms(all, 1) },
      ]),
    ),
  );
}
