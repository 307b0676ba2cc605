import { pause } from '../time.ts';

const MIN_WAIT_MS = 250;
const WAIT_SPREAD_MS = 750;

/**
 * A message that crashes its process takes its neighbours with it, and their counts rise with its own. So messages
 * that are halfway to their limit run one at a time, and only the guilty one gets there.
 */
export class Suspects {
  #isOneRunning = false;

  get isBusy(): boolean {
    return this.#isOneRunning;
  }

  async runAlone<T>(run: () => Promise<T>, signal: AbortSignal): Promise<T> {
    this.#isOneRunning = true;
    try {
      return await this.runLate(run, signal);
    } finally {
      this.#isOneRunning = false;
    }
  }

  /** The wait lets the messages that arrived with this one get out of its way. */
  async runLate<T>(run: () => Promise<T>, signal: AbortSignal): Promise<T> {
    await pause(MIN_WAIT_MS + Math.random() * WAIT_SPREAD_MS, signal);
    return run();
  }
}
