import { canRetry, isUnfinished, type Command, type Job } from '@reelpipe/contracts';
import { isLive, newRecord, type AnyRecord, type DownloadRecord, type Tombstone } from '@reelpipe/data';

/** Whether this run may still work on the record. */
export const isCurrent = (record: AnyRecord | null, { run }: Pick<Job, 'run'>): record is DownloadRecord =>
  isLive(record) && record.run === run && isUnfinished(record.state);

export const isOpen = ({ state }: DownloadRecord): boolean => state === 'held' || isUnfinished(state);

/** A playlist whose entries are listed has no job of its own: its entries have. */
export const isListed = (record: DownloadRecord): boolean => record.entries !== null;

export const restarted = (record: DownloadRecord, run: string): DownloadRecord => ({
  ...record,
  run,
  state: isListed(record) ? 'downloading' : 'queued',
  waiting: null,
  error: null,
  errorDetails: null,
  warnings: [],
  finishedAt: null,
  announced: false,
});

export const held = (record: DownloadRecord): DownloadRecord => ({ ...restarted(record, record.run), state: 'held' });

export const cancelled = (record: DownloadRecord): DownloadRecord => ({ ...record, state: 'cancelled', waiting: null });

export const tombstone = (
  { id, commandAt }: Pick<AnyRecord, 'id' | 'commandAt'>,
  mergedInto: string | null = null,
): Tombstone => ({
  id,
  commandAt,
  state: 'deleted',
  mergedInto,
});

type UserCommand = Exclude<Command, { type: 'start' }>;

/** The record after a command. Its `commandAt` always rises to the command's, which ends the pending marker. */
export function afterCommand(record: AnyRecord | null, command: UserCommand): AnyRecord {
  const commandAt = Math.max(command.at, record?.commandAt ?? 0);
  return { ...decide(record, command), commandAt };
}

function decide(record: AnyRecord | null, command: UserCommand): AnyRecord {
  if (!isLive(record)) {
    return command.type === 'add' ? newRecord(command) : (record ?? tombstone({ id: command.id, commandAt: 0 }));
  }
  // A command that comes again after its own run has ended must not begin it anew.
  const again = (): DownloadRecord =>
    record.run !== command.token && wantsAnotherRun(record) ? restarted(record, command.token) : record;
  switch (command.type) {
    case 'add':
      return { ...again(), direct: true };
    case 'retry':
      return again();
    case 'cancel':
      return isOpen(record) ? cancelled(record) : record;
    case 'delete':
      return tombstone(record);
  }
}

const wantsAnotherRun = ({ state, entries }: DownloadRecord): boolean =>
  state === 'held' || canRetry(state) || (entries !== null && entries.failed + entries.cancelled > 0);
