import type { Command } from '@reelpipe/contracts';
import type { Client } from '@reelpipe/pipeline';
import { repeat } from '@reelpipe/runtime';
import { reconcilePlaylist } from '../library/playlist-progress.ts';
import { isOutage } from '../runs/failures.ts';
import type { Services } from '../services.ts';
import { lostRunFinder } from './lost-runs.ts';
import { applyRetention } from './retention.ts';
import { removeStrayObjects, removeStrayScratch } from './strays.ts';
import { dropSupersededFailures } from './superseded-failures.ts';

/** A shared chore rests this many times as long as it took, so a large library is swept seldom. */
const REST_FACTOR = 20;

/** Reconciles whatever a crash left between two writes. Every chore is safe to repeat, and to run on two workers. */
export async function keepSweeping(services: Services, client: Client<Command>, signal: AbortSignal): Promise<void> {
  const { data, logger, settings } = services;
  const intervalMs = settings.sweepSeconds * 1000;

  const shared = (name: string, chore: () => Promise<void>) => async (): Promise<void> => {
    const rest = await data.turns.take(name, intervalMs * 0.9);
    if (!rest) return;
    const began = performance.now();
    await chore();
    await rest((performance.now() - began) * REST_FACTOR);
  };
  const chores = {
    scratch: () => removeStrayScratch(services),
    lostRuns: lostRunFinder(services, () => client.status()),
    playlists: () => reconcileOpenPlaylists(services),
    retention: shared('retention', () => applyRetention(services)),
    objects: shared('objects', () => removeStrayObjects(services)),
    failures: shared('failures', () => dropSupersededFailures(services, client)),
  };
  await Promise.all(
    Object.entries(chores).map(([chore, task]) =>
      repeat(task, {
        intervalMs,
        signal,
        onError: (err) => logger[isOutage(err) || signal.aborted ? 'debug' : 'error']({ err, chore }, 'A sweep failed'),
      }),
    ),
  );
}

async function reconcileOpenPlaylists(services: Services): Promise<void> {
  for (const id of await services.data.downloads.openPlaylists()) await reconcilePlaylist(services, id);
}
