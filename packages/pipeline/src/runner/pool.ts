import type { ConsumeMessage } from 'amqplib';
import { keepSubscribed, type Subscription } from '../broker/subscription.ts';
import type { Scaling, Step } from '../step.ts';
import { Bell, ignore, pause, sharedController } from '../time.ts';
import { Demand } from './demand.ts';
import { handleDelivery } from './delivery.ts';
import type { Host, StepConsumer } from './host.ts';

interface Consumer {
  tag: string;
  isBusy: boolean;
}

/** When every consumer is busy the next check comes this much sooner, so that a burst does not wait an interval. */
const EARLY_CHECK_SHARE = 0.1;
const EMPTY_POLL_MS = 50;

/** An elastic set of consumers on one queue, each with one message at a time. */
export class Pool implements StepConsumer {
  readonly #host: Host;
  readonly #step: Step;
  readonly #queue: string;
  readonly #scaling: Scaling;
  readonly #demand: Demand;
  readonly #running = new Set<Promise<void>>();
  readonly #draining = sharedController();
  readonly #saturated = new Bell();
  readonly #ended: Promise<void>;
  #consumers: Consumer[] = [];
  #size: number;
  /** The most that ran at once since the last check. */
  #peak = 0;

  constructor(host: Host, step: Step, scaling: Scaling) {
    const { names } = host.broker;
    this.#host = host;
    this.#step = step;
    this.#queue = step.pin ? names.pinned(step.name, host.workerId) : names.step(step.name);
    this.#scaling = scaling;
    this.#demand = new Demand(scaling);
    this.#size = scaling.min;
    this.#ended = keepSubscribed(host.broker, this.#draining.signal, (subscription) => this.#serve(subscription));
  }

  get load(): StepConsumer['load'] {
    return { running: this.#running.size, consumers: this.#size, delayed: 0 };
  }

  async drain(): Promise<void> {
    if (this.#step.pin) await this.#runEmpty();
    this.#draining.abort();
    await this.#ended;
    this.#size = 0;
  }

  /** No other worker can take pinned messages, so a stop works through them while it may. */
  async #runEmpty(): Promise<void> {
    const { halted } = this.#host;
    while (!halted.aborted && (await this.#waiting()) > 0) {
      this.#saturated.ring();
      await pause(EMPTY_POLL_MS, halted);
    }
  }

  async #serve(subscription: Subscription): Promise<void> {
    const { channel, signal } = subscription;
    const { halted } = this.#host;
    const { min, max, intervalMs } = this.#scaling;
    const draining = this.#draining.signal;
    const halt = (): void => subscription.abandon(halted.reason);
    halted.addEventListener('abort', halt);
    try {
      this.#consumers = [];
      await channel.prefetch(1);
      await this.#resize(subscription, this.#size);
      while (!signal.aborted && !draining.aborted) {
        await this.#check(subscription);
        const earliestMs = intervalMs * EARLY_CHECK_SHARE;
        await this.#saturated.wait(min === max ? Infinity : intervalMs - earliestMs, signal, draining);
        await pause(earliestMs, signal, draining);
      }
      await Promise.all(this.#consumers.map(({ tag }) => channel.cancel(tag)));
    } finally {
      // After a lost channel too: a message must not start again here while its aborted run is still cleaning up.
      while (this.#running.size > 0) await Promise.all(this.#running);
      halted.removeEventListener('abort', halt);
    }
  }

  async #check(subscription: Subscription): Promise<void> {
    // While a consumer sits idle the queue is empty, so an idle step never asks the broker.
    const mayHaveBacklog = this.#peak >= this.#consumers.length && this.#scaling.min < this.#scaling.max;
    const messages = Math.max((mayHaveBacklog ? await this.#waiting() : 0) + this.#running.size, this.#peak);
    this.#peak = this.#running.size;
    // A consumer can get a message just as it is cancelled. That one still counts towards the maximum.
    const strays = this.#running.size - this.#consumers.filter(({ isBusy }) => isBusy).length;
    const wanted = this.#demand.consumersFor(messages, performance.now());
    await this.#resize(subscription, Math.min(wanted, this.#scaling.max - strays));
  }

  async #waiting(): Promise<number> {
    const counts = await this.#host.broker.ask(({ inspector }) => inspector.count(this.#queue)).catch(ignore);
    return counts?.messageCount ?? 0;
  }

  async #resize(subscription: Subscription, wanted: number): Promise<void> {
    while (this.#consumers.length < wanted && !this.#draining.signal.aborted) {
      const consumer = { tag: '', isBusy: false };
      this.#consumers.push(consumer);
      consumer.tag = await subscription.consume(this.#queue, (delivery) =>
        this.#take(subscription, consumer, delivery),
      );
    }
    const spare = this.#consumers
      .filter(({ isBusy }) => !isBusy)
      .slice(0, Math.max(0, this.#consumers.length - wanted));
    this.#consumers = this.#consumers.filter((consumer) => !spare.includes(consumer));
    await Promise.all(spare.map(({ tag }) => subscription.channel.cancel(tag)));
    const [from, to] = [this.#size, this.#consumers.length];
    this.#size = to;
    if (from !== to) this.#host.broker.events.emit('scaled', { step: this.#step.name, from, to });
  }

  #take(subscription: Subscription, consumer: Consumer, delivery: ConsumeMessage): void {
    consumer.isBusy = true;
    const running = handleDelivery(this.#host, this.#step, this.#queue, subscription, delivery).then(() => {
      consumer.isBusy = false;
      this.#running.delete(running);
    });
    this.#running.add(running);
    this.#peak = Math.max(this.#peak, this.#running.size);
    const { length } = this.#consumers;
    if (this.#running.size >= length && length < this.#scaling.max) this.#saturated.ring();
  }
}
