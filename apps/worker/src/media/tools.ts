import type { Logger, MediaSettings } from '@reelpipe/runtime';
import type { Encoders } from './output/encoders.ts';
import type { Reaper } from './reaper.ts';
import type { Ytdlp } from './ytdlp/run.ts';

/** What all of a worker's downloads share. */
export interface Tools {
  settings: MediaSettings;
  logger: Logger;
  /** Readable by this user alone, and gone when the worker is. */
  privateFolder: string;
  reaper: Reaper;
  ytdlp: Ytdlp;
  encoders: Encoders;
}
