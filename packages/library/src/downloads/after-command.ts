// Which change of state a person's command calls for. These functions are pure.
import { canRefetch, canRetry, FIRST_ADMIN_ID, type Command } from '@reelpipe/contracts';
import { isPresent, newRecord, type AnyRecord, type DownloadRecord } from '@reelpipe/data';
import { byPerson, isHeldBy, isHeldByOthers, letGoBy } from '../people/holding.ts';
import { askedForByItself, withAccess } from './request.ts';
import { cancelled, deleted, dueNow, isOpen, madeNext, restarted, stopped, trashed } from './transitions.ts';

type UserCommand = Exclude<Command, { type: 'start' }> & { isByAdmin?: boolean };

/** An admin's delete that comes this soon after they let go is the same one again. */
const REPEAT_MS = 60_000;

/** Whether a cancel or a delete is for its sender alone. An admin's is for everyone when the download is not theirs. */
function sparesOthers(record: DownloadRecord, { by = FIRST_ADMIN_ID, isByAdmin, at }: UserCommand): boolean {
  const hasJustLetGo = at - Number(record.letGo[by]?.at ?? 0) < REPEAT_MS;
  return isHeldByOthers(record, by) && (!isByAdmin || isHeldBy(record, by) || hasJustLetGo);
}

/** The record after a command. Its `commandAt` always rises to the command's, which ends the pending marker. */
export function afterCommand(
  record: AnyRecord | null,
  command: UserCommand,
  positions?: Record<string, string>,
): AnyRecord {
  const commandAt = Math.max(command.at, record?.commandAt ?? 0);
  return { ...decide(record, command, positions), commandAt };
}

function decide(record: AnyRecord | null, command: UserCommand, positions?: Record<string, string>): AnyRecord {
  if (!isPresent(record)) {
    return command.type === 'add'
      ? restarted(withAccess(newRecord(command), command.by ?? FIRST_ADMIN_ID, command.access), command.token)
      : (record ?? deleted({ id: command.id, commandAt: 0 }));
  }
  // A command that comes again after its own run has ended must not begin it anew.
  const again = (): DownloadRecord =>
    record.run !== command.token && wantsAnotherRun(record) ? restarted(record, command.token) : dueNow(record);
  const by = command.by ?? FIRST_ADMIN_ID;
  const letGo = (): DownloadRecord => letGoBy(record, by, byPerson(by, new Date(command.at)));
  switch (command.type) {
    case 'add': {
      // A link that is pasted twice keeps its password, but one that failed is tried as it is asked for now.
      const access = command.access ?? (canRetry(record.state) ? undefined : record.access[by]);
      // Files that were taken back from the store kept their id, but not the link that it was made from.
      return askedForByItself(withAccess({ ...again(), url: command.url }, by, access), [by]);
    }
    case 'retry':
      return again();
    case 'next':
      return madeNext(record, new Date(command.at));
    case 'stop':
      return stopped(record);
    case 'cancel':
      if (!isOpen(record)) return record;
      // Ending a second fetch takes nothing from anyone.
      return !record.previous && sparesOthers(record, command) ? letGo() : cancelled(record);
    case 'delete':
      if (command.at < (record.restoredAt ?? 0)) return record;
      if (sparesOthers(record, command)) return letGo();
      return trashed(record, { kind: 'person', id: command.by ?? null, name: null }, positions);
  }
}

const wantsAnotherRun = ({ state, url, entries, warnings, recording }: DownloadRecord): boolean =>
  canRetry(state) ||
  canRefetch({ state, url, warnings, recording }) ||
  (entries !== null && entries.failed + entries.cancelled > 0);
