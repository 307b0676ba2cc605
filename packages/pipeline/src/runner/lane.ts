import type { ConsumeMessage } from 'amqplib';
import { keepSubscribed, type Subscription } from '../broker/subscription.ts';
import type { Step } from '../step.ts';
import { Bell, pause } from '../time.ts';
import { admit, readMessage } from './admission.ts';
import type { Host } from './host.ts';
import { Move } from './move.ts';
import type { Slots } from './slots.ts';

interface LaneOptions {
  queue: string;
  isPreferred: boolean;
  slots: Slots;
  draining: AbortSignal;
}

/**
 * This worker's claim on one lane. The broker serves a single consumer of each lane, one message at a time, and moves
 * the lane to a preferred consumer only between messages. Cancelling would move it at once, so a claim is only ever
 * given up by closing its channel.
 */
export class Lane {
  state: 'idle' | 'running' | 'delayed' = 'idle';
  readonly ended: Promise<void>;
  readonly #host: Host;
  readonly #step: Step;
  readonly #options: LaneOptions;
  readonly #changed = new Bell();
  #isPreferred: boolean;

  constructor(host: Host, step: Step, options: LaneOptions) {
    this.#host = host;
    this.#step = step;
    this.#options = options;
    this.#isPreferred = options.isPreferred;
    this.ended = keepSubscribed(host.broker, options.draining, (subscription) => this.#serve(subscription));
  }

  get isPreferred(): boolean {
    return this.#isPreferred;
  }

  set isPreferred(isPreferred: boolean) {
    if (isPreferred !== this.#isPreferred) this.#changed.ring();
    this.#isPreferred = isPreferred;
  }

  async #serve(subscription: Subscription): Promise<void> {
    const { queue, draining } = this.#options;
    const { signal } = subscription;
    const claimed = this.#isPreferred;
    const isCurrent = (): boolean => claimed === this.#isPreferred && !draining.aborted && !signal.aborted;
    let isOpen = true;
    let work = Promise.resolve();
    const take = (delivery: ConsumeMessage): void => {
      if (isOpen) work = this.#handle(subscription, delivery).catch((error: unknown) => subscription.abandon(error));
    };
    const release = subscription.abandonOn(this.#host.halted);
    try {
      await subscription.channel.prefetch(1);
      await subscription.consume(queue, take, { priority: Number(claimed) });
      while (isCurrent()) await this.#changed.wait(Infinity, signal, draining);
    } finally {
      isOpen = false;
      await work;
      this.state = 'idle';
      release();
    }
  }

  /** A delay queue would let later messages overtake, so a retry waits here, with its message unacknowledged. */
  async #handle(subscription: Subscription, delivery: ConsumeMessage): Promise<void> {
    const { slots, draining } = this.#options;
    const { signal } = subscription;
    this.state = 'running';
    let job = await admit(this.#host, this.#step, delivery, signal);
    while (job) {
      const move = new Move(this.#host, this.#step, job, signal);
      const envelope = await slots.use(() => move.make());
      if (!envelope) break;
      this.state = 'delayed';
      await pause((envelope.dueAt ?? 0) - Date.now(), signal, draining);
      if (signal.aborted || draining.aborted) return;
      this.state = 'running';
      job = { envelope, message: await readMessage(this.#step, envelope) };
    }
    this.state = 'idle';
    subscription.ack(delivery);
  }
}
