import type { AddCommand, Command } from '@reelpipe/contracts';
import { isDataOutage, isPresent, standInId, type AnyRecord, type Change, type DownloadRecord } from '@reelpipe/data';
import { isStorageOutage } from '@reelpipe/storage';
import type { Library } from '../library.ts';
import { isHeldBy, removerFor } from '../people/holding.ts';
import { changeWanted, requesterOf } from '../people/join.ts';
import { cancelEntries, deleteEntries, makeEntriesNext, retryEntries } from '../playlists/entries.ts';
import { advancePlaylist, advancePlaylistsOf } from '../playlists/progress.ts';
import { afterCommand } from './after-command.ts';
import { changeDownload } from './change.ts';
import { afterRestore, takenBack } from './restore.ts';
import { isCurrent, isListed } from './transitions.ts';
import { checkFiles } from './verify.ts';

/** Register applies this many commands in well under a second. */
const SHORT_LIST = 100;
const BATCH = 500;

/**
 * Writes a long list's new links straight into the queue, and answers the commands that are left for register. As
 * messages they would keep every other command waiting. A link that is known or on its way must keep its order.
 */
export async function queueLongList({ data }: Library, commands: AddCommand[]): Promise<AddCommand[]> {
  if (commands.length <= SHORT_LIST) return commands;
  const queued = new Set<string>();
  try {
    for (let from = 0; from < commands.length; from += BATCH) {
      const batch = await data.gallery.withoutPending(commands.slice(from, from + BATCH));
      for (const id of await data.downloads.insertNew(batch.map((add) => afterCommand(null, add)))) queued.add(id);
    }
  } catch (error) {
    if (!isDataOutage(error)) throw error;
  }
  return commands.filter(({ id }) => !queued.has(id));
}

/** Applies a command to its record, and answers the record if the queue has let the command's run go. */
export async function applyCommand(
  library: Library,
  command: Command,
  replayed: boolean,
): Promise<DownloadRecord | null> {
  const change = await write(library, command, replayed);
  if (change.before !== change.after) {
    await afterRestore(library, change);
    await advancePlaylistsOf(library, [change, ...(await applyToEntries(library, command, change))]);
    if (isPresent(change.after) && isListed(change.after)) await advancePlaylist(library, change.after.id);
  }
  // A write ends the marker by itself, but a person's request may have gone to another record than it names.
  if (command.type === 'add' && command.by) await library.data.gallery.clearPending([command]);
  return command.type === 'start' && isCurrent(change.after, { run: command.token }) && !isListed(change.after)
    ? change.after
    : null;
}

async function write(library: Library, command: Command, replayed: boolean): Promise<Change> {
  const { downloads } = library.data;
  const named = await downloads.findAny(command.id);
  if (command.type === 'start' || (replayed && named && named.commandAt > command.at))
    return { before: named, after: named };
  const person = await requesterOf(library.data, command.by);
  // The first admin inherits a removed person's commands, but lends them no rights.
  const isByAdmin = person.role === 'admin' && person.id === (command.by ?? person.id);
  const sent = { ...command, ...(command.by && { by: person.id }), isByAdmin };
  if (sent.type === 'add') {
    await lookForLostFiles(library, named);
    return changeWanted(library, { id: sent.id, run: sent.token, person, how: 'link' }, (record, from, id) =>
      afterCommand(isPresent(record) ? takenBack(record, removerFor(record, from, person.id)) : record, {
        ...sent,
        id,
      }),
    );
  }
  // It may have been sent while the person's add was still on its way to their stand-in.
  const isOthers = isPresent(named) && !sent.isByAdmin && !isHeldBy(named, person.id);
  const known = (isOthers && (await downloads.find(standInId(sent.id, person.id)))) || named;
  const id = known?.id ?? sent.id;
  if (sent.type === 'retry') await lookForLostFiles(library, known);
  const isPlaylistDelete = sent.type === 'delete' && isPresent(known) && known.kind === 'playlist';
  const positions = isPlaylistDelete ? await downloads.positionsIn(id) : {};
  return changeDownload(library, id, (record) => afterCommand(record, sent, positions));
}

/** Asking again for a finished download is how people say that its file is gone. */
async function lookForLostFiles(library: Library, record: AnyRecord | null): Promise<void> {
  if (record?.state !== 'finished' || record.kind !== 'video') return;
  await checkFiles(library, record).catch((error: unknown) => {
    if (!isStorageOutage(error)) throw error;
  });
}

/** Goes by what the record is now, not by what changed, so that a redelivery completes what a crash cut short. */
async function applyToEntries(library: Library, command: Command, { after }: Change): Promise<Change[]> {
  const id = after?.id ?? command.id;
  if (!isPresent(after)) return deleteEntries(library, id);
  if (after.kind !== 'playlist') return [];
  if (command.type === 'next') return makeEntriesNext(library, id, new Date(command.at));
  if (after.state === 'cancelled') return cancelEntries(library, id);
  return after.run === command.token ? retryEntries(library, id) : [];
}
