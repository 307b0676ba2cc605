import type { Options } from '@reelpipe/contracts';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { openApi, type ApiFlags } from '../api.ts';
import { printJson } from '../output.ts';

export interface LiveFlags {
  maxSeconds?: number;
}

export const liveOptions = (): Option[] => [
  new Option('--live', 'record live streams, until they end or `reelpipe stop`').conflicts('clip'),
  new Option('--max-seconds <time>', 'record at most this long, in seconds or as H:MM:SS')
    .argParser(lengthOf)
    .implies({ live: true })
    .conflicts('clip'),
];

export const liveOf = ({ live, maxSeconds }: LiveFlags & { live?: unknown }): Options['live'] =>
  live ? { maxSeconds: maxSeconds ?? null } : null;

/** Reads seconds or H:MM:SS, and answers NaN to anything else. */
export const secondsOf = (time: string): number =>
  /^\d+(:[0-5]\d){0,2}(\.\d+)?$/.test(time) ? time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) : NaN;

function lengthOf(text: string): number {
  const seconds = secondsOf(text);
  if (Number.isInteger(seconds) && seconds > 0) return seconds;
  throw new InvalidArgumentError('Give seconds or H:MM:SS, such as 90 or 1:30:00.');
}

export function declareStop(stop: Command): void {
  stop
    .description('end recordings of live streams, and keep them')
    .argument('<ids...>')
    .action(async (ids: string[], flags: ApiFlags) => {
      const api = await openApi(flags);
      const items: { id: string }[] = [];
      for (const id of ids) {
        items.push(await api.call(`/api/downloads/${encodeURIComponent(id)}/stop`, {}));
        if (!flags.json) console.log(`Stopping ${id}.`);
      }
      if (flags.json) printJson({ items });
    });
}
