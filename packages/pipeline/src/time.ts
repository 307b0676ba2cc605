import { setMaxListeners } from 'node:events';

/** The longest wait that `setTimeout` honours. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Settles like `work`, or rejects with the signal's reason as soon as it aborts. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).then(() => signal.removeEventListener('abort', abort));
  });
}

/** Settles like `work`, or rejects with `late()` after `ms`. */
export async function within<T>(ms: number, work: Promise<T>, late: () => Error): Promise<T> {
  const timeout = Promise.withResolvers<never>();
  const timer = setTimeout(() => timeout.reject(late()), Math.min(ms, MAX_TIMER_MS));
  try {
    return await Promise.race([work, timeout.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits until `work` ends, however it ends, but for no longer than `ms`. */
export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  await within(ms, work, () => new Error('Timed out.')).catch(ignore);
}

/** Waits for `ms`, or until any of the signals aborts. */
export function pause(ms: number, ...signals: AbortSignal[]): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      for (const signal of signals) signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, Math.min(Math.max(ms, 0), MAX_TIMER_MS));
    for (const signal of signals) signal.addEventListener('abort', wake);
    if (signals.some((signal) => signal.aborted)) wake();
  });
}

export async function untilAborted(...signals: AbortSignal[]): Promise<void> {
  while (!signals.some((signal) => signal.aborted)) await pause(MAX_TIMER_MS, ...signals);
}

/** A controller whose signal is meant for any number of listeners. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** Wakes a loop that sleeps until something changes. A ring while it is awake cuts its next sleep short. */
export class Bell {
  #rung = new AbortController();

  ring(): void {
    this.#rung.abort();
  }

  /** Answers whether it was rung. */
  async wait(ms: number, ...signals: AbortSignal[]): Promise<boolean> {
    const { signal } = this.#rung;
    await pause(ms, signal, ...signals);
    this.#rung = new AbortController();
    return signal.aborted;
  }
}

export function ignore(): undefined {
  return undefined;
}
