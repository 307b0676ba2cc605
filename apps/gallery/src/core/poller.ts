import { DestroyRef, inject } from '@angular/core';

/** Repeats a read, one at a time, while the tab is visible and its creator lives. */
export class Poller {
  private readonly read: (signal: AbortSignal) => Promise<void>;
  private readonly delayMs: () => number;
  private round = new AbortController();
  private timer: number | undefined;

  constructor(read: (signal: AbortSignal) => Promise<void>, delayMs: () => number) {
    this.read = read;
    this.delayMs = delayMs;
    const resume = (): void => this.now();
    document.addEventListener('visibilitychange', resume);
    inject(DestroyRef).onDestroy(() => {
      document.removeEventListener('visibilitychange', resume);
      this.stop();
    });
  }

  /** Reads at once. A read in flight is dropped, so an older reply never lands on a newer one. */
  now(): void {
    this.stop();
    if (document.hidden) return;
    this.round = new AbortController();
    const { signal } = this.round;
    const again = (): void => {
      if (!signal.aborted) this.timer = setTimeout(() => this.now(), this.delayMs());
    };
    this.read(signal).then(again, again);
  }

  stop(): void {
    this.round.abort();
    clearTimeout(this.timer);
  }
}
