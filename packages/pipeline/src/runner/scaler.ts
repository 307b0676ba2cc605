import type { ConsumeMessage } from 'amqplib';
import type { Subscription } from '../broker/subscription.ts';
import type { Scaling } from '../step.ts';
import { Bell, pause } from '../time.ts';
import { Demand } from './demand.ts';

interface Work {
  queue: string;
  waiting: () => Promise<number>;
  /** Resolves when the message is dealt with. */
  take: (delivery: ConsumeMessage) => Promise<void>;
  onSize: (consumers: number) => void;
}

interface Consumer {
  tag: string;
  isBusy: boolean;
}

/** Of an interval: the least time between two checks. */
const EARLY_CHECK_SHARE = 0.1;

/** Adds and cancels a channel's consumers, each with one message at a time, as demand changes. */
export class Scaler {
  readonly #subscription: Subscription;
  readonly #scaling: Scaling;
  readonly #work: Work;
  readonly #demand: Demand;
  readonly #saturated = new Bell();
  #consumers: Consumer[] = [];
  #running = 0;
  /** The most that ran at once since the last check. */
  #peak = 0;

  constructor(subscription: Subscription, scaling: Scaling, work: Work) {
    this.#subscription = subscription;
    this.#scaling = scaling;
    this.#work = work;
    this.#demand = new Demand(scaling);
  }

  async run(until: AbortSignal): Promise<void> {
    const { channel, signal } = this.#subscription;
    const { intervalMs } = this.#scaling;
    const earliestMs = intervalMs * EARLY_CHECK_SHARE;
    await channel.prefetch(1);
    for (let wasRung = false; !signal.aborted && !until.aborted;) {
      await this.#resize(await this.#wanted(), until);
      await pause(earliestMs, signal, until);
      // A burst's first message can be taken before the others are in the queue, so an early check is made twice.
      if (wasRung) wasRung = false;
      else wasRung = await this.#saturated.wait(this.#isResting ? Infinity : intervalMs - earliestMs, signal, until);
    }
    await this.#cancel(this.#consumers);
  }

  /** A message that finds every consumer busy should not wait for the next interval. */
  checkIfSaturated(): void {
    const { length } = this.#consumers;
    if (this.#running >= length && length < this.#scaling.max) this.#saturated.ring();
  }

  /** At its least size with a consumer to spare. Only becoming saturated can change that. */
  get #isResting(): boolean {
    return this.#peak < this.#consumers.length && this.#consumers.length === this.#scaling.min;
  }

  async #wanted(): Promise<number> {
    // An idle step never asks the broker. One that could shrink does: a slow broker idles consumers before a backlog.
    const waiting = this.#isResting ? 0 : await this.#work.waiting();
    const messages = Math.max(waiting + this.#running, this.#peak);
    this.#peak = this.#running;
    // A consumer can get a message just as it is cancelled. That one still counts towards the maximum.
    const strays = this.#running - this.#consumers.filter(({ isBusy }) => isBusy).length;
    return Math.min(this.#demand.consumersFor(messages, performance.now()), this.#scaling.max - strays);
  }

  async #resize(wanted: number, until: AbortSignal): Promise<void> {
    while (this.#consumers.length < wanted && !until.aborted) {
      const consumer = { tag: '', isBusy: false };
      this.#consumers.push(consumer);
      consumer.tag = await this.#subscription.consume(
        this.#work.queue,
        (message) => void this.#take(consumer, message),
      );
    }
    const surplus = Math.max(0, this.#consumers.length - wanted);
    await this.#cancel(this.#consumers.filter(({ isBusy }) => !isBusy).slice(0, surplus));
    this.#work.onSize(this.#consumers.length);
  }

  async #cancel(consumers: readonly Consumer[]): Promise<void> {
    this.#consumers = this.#consumers.filter((consumer) => !consumers.includes(consumer));
    await Promise.all(consumers.map(({ tag }) => this.#subscription.channel.cancel(tag)));
  }

  async #take(consumer: Consumer, delivery: ConsumeMessage): Promise<void> {
    consumer.isBusy = true;
    this.#peak = Math.max(this.#peak, ++this.#running);
    this.checkIfSaturated();
    await this.#work.take(delivery);
    this.#running--;
    consumer.isBusy = false;
  }
}
