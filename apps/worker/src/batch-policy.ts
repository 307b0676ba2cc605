import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Logger } from '@reelpipe/runtime';

const chrt = async (...args: string[]): Promise<string> =>
  (await promisify(execFile)('chrt', [...args, String(process.pid)])).stdout;

/**
 * Tells Linux that this process, and each that it starts, is batch work: a thread that wakes no longer interrupts the
 * running one. Media then passes between ffmpeg's threads and through the guard in larger lots, for a tenth less time.
 */
export async function runAsBatchWork(logger: Logger): Promise<void> {
  try {
    // Any other policy is the operator's choice.
    if ((await chrt('--pid')).includes('SCHED_OTHER')) await chrt('--batch', '--all-tasks', '--pid', '0');
  } catch (err) {
    logger.debug({ err }, 'The worker keeps the default scheduling policy');
  }
}
