import { randomUUID } from 'node:crypto';
import { BEAT_INTERVAL_MS, type Notice, type Presence, type Report } from '../client/presence.ts';
import { pause, waitAtMost } from '../time.ts';
import type { Host } from './host.ts';

interface HeartbeatOptions {
  workerGoneMs: number;
  details: (() => unknown) | undefined;
  report: () => Omit<Report, 'id' | 'details'>;
}

const DETAILS_WAIT_MS = 250;
const BEATS_BEFORE_GONE = 5;

/** Tells the other processes about this worker, and judges which of the other workers are gone. */
export class Heartbeat {
  readonly #host: Host;
  readonly #presence: Presence;
  readonly #options: HeartbeatOptions;
  readonly #instance = randomUUID();
  readonly #intervalMs: number;
  readonly #lastHeard = new Map<string, number>();
  #details: unknown = null;
  #hasLeft = false;
  #lastEcho = -Infinity;
  #hearingSince = Infinity;

  constructor(host: Host, presence: Presence, options: HeartbeatOptions) {
    this.#host = host;
    this.#presence = presence;
    this.#options = options;
    this.#intervalMs = Math.min(BEAT_INTERVAL_MS, options.workerGoneMs / BEATS_BEFORE_GONE);
    presence.onNotice((notice) => this.#hear(notice));
    presence.start('worker');
    void this.#keepBeating();
  }

  /** Silence counts only while this worker hears its own beats: in an outage or an alarm, nobody can be heard. */
  isGone(workerId: string): boolean {
    const silentSince = Math.max(this.#hearingSince, this.#lastHeard.get(workerId) ?? -Infinity);
    return this.#lastEcho - silentSince >= this.#options.workerGoneMs;
  }

  async beat(call?: string): Promise<void> {
    await waitAtMost(DETAILS_WAIT_MS, this.#refreshDetails().catch(this.#host.broker.events.warn));
    if (this.#hasLeft) return;
    const report = { id: this.#host.workerId, ...this.#options.report(), details: this.#details };
    await this.#presence.send({ type: 'beat', instance: this.#instance, report, call });
  }

  leave(): Promise<void> {
    this.#hasLeft = true;
    return this.#presence.send({ type: 'leave', instance: this.#instance });
  }

  async #keepBeating(): Promise<void> {
    const { closed } = this.#host.broker;
    while (!closed.aborted) {
      await pause(this.#intervalMs, closed);
      void this.beat();
    }
  }

  async #refreshDetails(): Promise<void> {
    this.#details = JSON.parse(JSON.stringify((await this.#options.details?.()) ?? null));
  }

  #hear(notice: Notice): void {
    if (notice.type === 'call') void this.beat(notice.call);
    if (notice.type !== 'beat') return;
    const now = performance.now();
    this.#lastHeard.set(notice.report.id, now);
    if (notice.instance !== this.#instance) return;
    if (now - this.#lastEcho > 3 * this.#intervalMs) this.#hearingSince = now;
    this.#lastEcho = now;
  }
}
