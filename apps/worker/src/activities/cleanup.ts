import type { Job } from '@reelpipe/contracts';
import type { Services } from '../services.ts';

/** Removes this run's scratch folder and nothing else. */
export const cleanUp =
  ({ scratch }: Services) =>
  (job: Job): Promise<void> =>
    scratch.remove(job);
