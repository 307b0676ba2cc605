import type { Status } from '@reelpipe/contracts';
import { openApi, type ApiFlags } from './api.ts';
import { formatBytes, printJson, printTable } from './output.ts';

export default async function status(flags: ApiFlags): Promise<void> {
  const reply = await (await openApi(flags)).call<Status>('/api/status');
  if (flags.json) printJson(reply);
  else printStatus(reply);
}

function printStatus({ steps, workers }: Status): void {
  printTable([
    ['STEP', 'WAITING', 'RUNNING', 'CONSUMERS', 'FAILED'],
    ...steps.map(({ name, waiting, running, consumers, failed }) => [name, waiting, running, consumers, failed]),
  ]);
  console.log();
  const rows = workers.map(({ id, freeBytes, ytdlpVersion, steps: hosted }) => [
    id,
    freeBytes === null ? '' : formatBytes(freeBytes),
    ytdlpVersion ?? '',
    hosted.join(','),
  ]);
  if (rows.length > 0) printTable([['WORKER', 'FREE', 'YT-DLP', 'STEPS'], ...rows]);
  else console.log('No worker is running. Downloads wait until one starts.');
}
