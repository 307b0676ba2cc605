import type { Job } from '@reelpipe/contracts';
import { isLive, type DownloadRecord } from '@reelpipe/data';
import type { StepContext } from '@reelpipe/pipeline';
import { advancePlaylistsOf } from '../library/playlist-progress.ts';
import { isCurrent, restarted } from '../library/transitions.ts';
import type { Services } from '../services.ts';
import { Run, Superseded } from './run.ts';

/** Bounds how long a cancel takes to reach a running job, on whichever worker. */
const WATCH_MS = 500;

/** Does `work` while the job's run is the record's own. Answers null if it is not, or ceases to be. */
export async function attend<Result>(
  services: Services,
  job: Job,
  context: StepContext,
  work: (run: Run) => Promise<Result>,
): Promise<Result | null> {
  const record = context.replayed ? await reopen(services, job) : await services.data.downloads.find(job.id);
  if (!isCurrent(record, job)) return null;

  const superseded = new AbortController();
  const signal = AbortSignal.any([context.signal, superseded.signal]);
  const run = new Run(services.data, { job, record, attempt: context.attempt, signal });
  const watch = setInterval(() => {
    // A database that is away ends no work: the next write finds out.
    run.refresh().catch((error: unknown) => error instanceof Superseded && superseded.abort(error));
  }, WATCH_MS);
  try {
    return await work(run);
  } catch (error) {
    if (error instanceof Superseded || superseded.signal.aborted) return null;
    throw error;
  } finally {
    clearInterval(watch);
  }
}

/** A replay from an error queue revives the run that failed, but no run that another has followed. */
async function reopen(services: Services, job: Job): Promise<DownloadRecord | null> {
  const change = await services.data.downloads.change(job.id, (record) =>
    record?.state === 'failed' && record.run === job.run ? restarted(record, job.run) : undefined,
  );
  await advancePlaylistsOf(services, [change]);
  return isLive(change.after) ? change.after : null;
}
