import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger, YtdlpUpdateSettings } from '@reelpipe/runtime';
import { updateYtdlp } from './update.ts';

const HOUR_MS = 3_600_000;

interface Needs {
  settings: YtdlpUpdateSettings;
  logger: Logger;
  signal: AbortSignal;
}

/** Updates now and then daily, or an hour after a failure, until `signal` aborts. It never rejects. */
export async function keepYtdlpCurrent({ settings, logger, signal }: Needs): Promise<void> {
  const { ytdlpDir: folder, ytdlpUpdate: channel, ytdlpReleaseUrl: releaseUrl, ytdlpBinary } = settings;
  if (channel === 'off' || !folder || ytdlpBinary) return;
  while (!signal.aborted) {
    const hours = await updateYtdlp({ folder, channel, releaseUrl, signal }).then(
      ({ version, changed }) => {
        logger[changed ? 'info' : 'debug']({ version, channel }, changed ? 'Updated yt-dlp' : 'yt-dlp is current');
        return 24;
      },
      (err: unknown) => {
        if (!signal.aborted) logger.warn({ err }, 'yt-dlp was not updated, so the present one stays');
        return 1;
      },
    );
    await sleep(hours * HOUR_MS, undefined, { signal }).catch(() => undefined);
  }
}
