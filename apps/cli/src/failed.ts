import { DOWNLOADS_LAYOUT, WEBHOOKS_LAYOUT } from '@reelpipe/contracts';
import { connect, type FailedMessage } from '@reelpipe/pipeline';
import { brokerSettings, hideCredentials, readSettings } from '@reelpipe/runtime';
import { z } from 'zod';
import { countOf, printJson, printTable } from './output.ts';
import { requireServers } from './running-settings.ts';

interface Flags {
  id?: string;
  json?: boolean;
}

const aboutDownload = z.object({ id: z.string().optional(), downloadId: z.string().optional() });

function downloadOf({ message }: FailedMessage): string | null {
  const named = aboutDownload.safeParse(message).data;
  return named?.downloadId ?? named?.id ?? null;
}

/** Speaks to the broker itself, so that it works while the web app is down. */
export default async function failed(
  verb: 'list' | 'replay' | 'purge',
  only: string | undefined,
  flags: Flags,
): Promise<void> {
  const { amqpUrl: url } = readSettings(brokerSettings, await requireServers());
  const filter = flags.id === undefined ? undefined : (entry: FailedMessage) => downloadOf(entry) === flags.id;
  const listed: ReturnType<typeof describe>[] = [];
  let count = 0;
  for (const layout of [DOWNLOADS_LAYOUT, WEBHOOKS_LAYOUT]) {
    const client = connect<z.ZodType>({ ...layout, url });
    try {
      for (const { name: step } of layout.steps.filter(({ name }) => name === (only ?? name))) {
        if (verb !== 'list') count += await client.failed[verb](step, filter);
        else
          for (const entry of await client.failed.read(step, { limit: Infinity }))
            if (filter?.(entry) ?? true) listed.push(describe(step, entry));
      }
    } finally {
      await client.close();
    }
  }

  if (flags.json) printJson(verb === 'list' ? { items: listed } : { count });
  else if (verb !== 'list') console.log(`${verb === 'replay' ? 'Replayed' : 'Purged'} ${countOf(count, 'message')}.`);
  else if (listed.length === 0) console.error('No failed messages.');
  else
    printTable([
      ['STEP', 'DOWNLOAD', 'FAILED AT', 'ATTEMPTS', 'ERROR'],
      ...listed.map((item) => [item.step, item.downloadId ?? '', item.failedAt, item.attempts, item.error]),
    ]);
}

const describe = (step: string, entry: FailedMessage) => ({
  step,
  downloadId: downloadOf(entry),
  failedAt: entry.failedAt.toISOString(),
  attempts: entry.attempts,
  error: hideCredentials(entry.error.message),
});
