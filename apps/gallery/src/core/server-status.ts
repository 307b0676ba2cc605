import { Injectable, computed, effect, inject, signal, untracked } from '@angular/core';
import type { Status } from '@reelpipe/contracts';
import { connection, fetchJson, problemOf } from './api.ts';
import { Navigation } from './navigation.ts';
import { Poller } from './poller.ts';

const HISTORY_MS = 3 * 60_000;

export type StepStatus = Status['steps'][number];

export interface Sample {
  at: number;
  steps: StepStatus[];
}

/** The pipeline's counts, followed in every view: the banner needs them, and the charts open with a past. */
@Injectable({ providedIn: 'root' })
export class ServerStatus {
  private readonly navigation = inject(Navigation);
  readonly status = signal<Status | null>(null);
  readonly history = signal<Sample[]>([]);
  /** The web app answers, but a server behind it does not. */
  readonly degraded = signal(false);
  readonly busy = computed(() => this.status()?.steps.some(({ running }) => running > 0) ?? false);

  private readonly poller = new Poller(
    (abort) => this.read(abort),
    () => this.delayMs(),
  );

  constructor() {
    effect(() => {
      this.navigation.view();
      if (connection.needsSignIn()) this.poller.stop();
      else untracked(() => this.poller.now());
    });
  }

  private delayMs(): number {
    if (this.navigation.view() === 'pipeline') return 1000;
    return this.busy() || !connection.reachable() || this.status()?.workers.length === 0 ? 3000 : 10_000;
  }

  private async read(abort: AbortSignal): Promise<void> {
    try {
      const status = await fetchJson<Status>('status', { signal: abort });
      const now = Date.now();
      this.status.set(status);
      this.degraded.set(false);
      this.history.update((past) => [
        ...past.filter(({ at }) => now - at < HISTORY_MS),
        { at: now, steps: status.steps },
      ]);
    } catch (error) {
      if (problemOf(error)?.code === 'unavailable') this.degraded.set(true);
    }
  }
}
