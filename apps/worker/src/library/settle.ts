import type { Job } from '@reelpipe/contracts';
import type { Services } from '../services.ts';
import { announce } from '../webhooks/announce.ts';
import { advancePlaylist } from './playlist-progress.ts';

/** What follows a run's end. It reads the record anew, so a redelivery completes what a crash cut short. */
export async function settle(services: Services, { id, run }: Job): Promise<void> {
  const record = await services.data.downloads.find(id);
  if (record?.run !== run) return;
  await announce(services, record);
  for (const playlist of Object.keys(record.places)) await advancePlaylist(services, playlist);
}
