import { MESSAGE_FORMAT, type Command, type Job } from '@reelpipe/contracts';
import { isLive, type Change } from '@reelpipe/data';
import { end, type End, type StepContext } from '@reelpipe/pipeline';
import { discardIfDeleted } from '../library/files.ts';
import { cancelEntries, deleteEntries, retryEntries } from '../library/playlist-entries.ts';
import { advancePlaylist, advancePlaylistsOf } from '../library/playlist-progress.ts';
import { afterCommand, isCurrent, isListed } from '../library/transitions.ts';
import type { Services } from '../services.ts';

/** Applies a command to its record, and passes a job on if the command's run is the record's own. */
export const register =
  (services: Services) =>
  async (command: Command, { replayed }: StepContext): Promise<Job | End> => {
    const change = await services.data.downloads.change(command.id, (record) => {
      const superseded = replayed && record !== null && record.commandAt > command.at;
      return command.type === 'start' || superseded ? undefined : afterCommand(record, command);
    });
    if (change.before !== change.after) {
      await discardIfDeleted(services, change);
      await advancePlaylistsOf(services, [change, ...(await applyToEntries(services, command, change))]);
      if (isLive(change.after) && isListed(change.after)) await advancePlaylist(services, command.id);
    }
    // A redelivered command is passed on again, or a crash between the write and the publish would strand its record.
    const job: Job = { format: MESSAGE_FORMAT, id: command.id, run: command.token };
    return isCurrent(change.after, job) && !isListed(change.after) ? job : end();
  };

/** Goes by what the record is now, not by what changed, so that a redelivery completes what a crash cut short. */
async function applyToEntries(services: Services, command: Command, { after }: Change): Promise<Change[]> {
  if (!isLive(after)) return deleteEntries(services, command.id);
  if (after.kind !== 'playlist') return [];
  if (after.state === 'cancelled') return cancelEntries(services, command.id);
  return after.run === command.token ? retryEntries(services, command.id) : [];
}
