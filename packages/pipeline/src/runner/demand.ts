import type { Scaling } from '../step.ts';

/** A step shrinks only when its demand has stayed low for this many intervals. */
const CALM_INTERVALS = 5;

/** Turns readings of demand into a number of consumers: up at once, down after a calm. */
export class Demand {
  readonly #scaling: Scaling;
  #readings: { at: number; consumers: number }[] = [];

  constructor(scaling: Scaling) {
    this.#scaling = scaling;
  }

  /** `messages` are the waiting and the running ones together. */
  consumersFor(messages: number, now: number): number {
    const { min, max, messagesPerConsumer, intervalMs } = this.#scaling;
    const consumers = Math.min(max, Math.max(min, Math.ceil(messages / messagesPerConsumer)));
    const stillHigher = this.#readings.filter(
      (reading) => reading.consumers > consumers && now - reading.at < CALM_INTERVALS * intervalMs,
    );
    this.#readings = [...stillHigher, { at: now, consumers }];
    return stillHigher[0]?.consumers ?? consumers;
  }
}
