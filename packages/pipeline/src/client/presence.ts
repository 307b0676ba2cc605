import { randomUUID } from 'node:crypto';
import type { Broker } from '../broker/broker.ts';
import { keepSubscribed, type Subscription } from '../broker/subscription.ts';
import { ignore, untilAborted, waitAtMost } from '../time.ts';

/** A queue of messages that are pinned to one worker. */
export interface PinnedQueue {
  step: string;
  workerId: string;
}

/** What a worker says of itself. Releases that run side by side read each other's. */
export interface Report {
  id: string;
  steps: Record<string, { running: number; consumers: number; delayed: number }>;
  /** Its own pinned queues, and those of other workers that it watches. */
  pinned: PinnedQueue[];
  isStopping: boolean;
  details: unknown;
}

export type Notice =
  | { type: 'call'; call: string }
  | { type: 'beat'; instance: string; report: Report; call?: string }
  | { type: 'leave'; instance: string };

export const BEAT_INTERVAL_MS = 2000;
const EXPIRY_MS = 5 * BEAT_INTERVAL_MS;
const ROLL_CALL_MS = 2000;

/** Listens to the workers' heartbeats. */
export class Presence {
  readonly #broker: Broker;
  readonly #heard = new Map<string, { report: Report; at: number }>();
  readonly #listeners = new Set<(notice: Notice) => void>();
  #listening = Promise.withResolvers<undefined>();
  #isStarted = false;

  constructor(broker: Broker) {
    this.#broker = broker;
  }

  /** A worker also joins the count that tells a roll call how many answers to wait for. */
  start(role: 'worker' | 'observer'): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    void keepSubscribed(this.#broker, this.#broker.closed, (subscription) => this.#listen(subscription, role));
  }

  onNotice(listener: (notice: Notice) => void): void {
    this.#listeners.add(listener);
  }

  /** Lost while the broker is unavailable: the next heartbeat makes up for it. */
  async send(notice: Notice): Promise<void> {
    const { connected, publisher, names } = this.#broker;
    if (connected) await publisher.announce(names.workers, Buffer.from(JSON.stringify(notice))).catch(ignore);
  }

  /** The workers heard lately. A restarted one counts once. */
  recent(): Report[] {
    for (const [instance, { at }] of this.#heard) if (performance.now() - at > EXPIRY_MS) this.#heard.delete(instance);
    const oldestFirst = [...this.#heard.values()].toSorted((a, b) => a.at - b.at);
    return [...new Map(oldestFirst.map(({ report }) => [report.id, report])).values()];
  }

  /** Asks every connected worker for a fresh report. If one cannot answer, recent heartbeats stand in. */
  async rollCall(): Promise<Report[]> {
    this.start('observer');
    const { consumerCount } = await this.#broker.ask(async ({ inspector }) => {
      await this.#listening.promise;
      return inspector.count(this.#broker.names.workers);
    });
    if (consumerCount === 0) return [];
    if (!this.#broker.connected) return this.recent();
    const call = randomUUID();
    const answers = new Map<string, Report>();
    const complete = Promise.withResolvers<undefined>();
    const collect = (notice: Notice): void => {
      if (notice.type === 'beat' && notice.call === call) answers.set(notice.instance, notice.report);
      if (answers.size >= consumerCount) complete.resolve(undefined);
    };
    this.#listeners.add(collect);
    void this.send({ type: 'call', call });
    await waitAtMost(ROLL_CALL_MS, complete.promise);
    this.#listeners.delete(collect);
    return answers.size >= consumerCount ? [...answers.values()] : this.recent();
  }

  async #listen(subscription: Subscription, role: 'worker' | 'observer'): Promise<void> {
    const { channel, session, signal } = subscription;
    const { names, layout, closed } = this.#broker;
    await session.declareAll(layout.steps);
    const { queue } = await channel.assertQueue(`${names.workers}.${randomUUID()}`, {
      exclusive: true,
      autoDelete: true,
      durable: false,
      maxLength: 1000,
      arguments: { 'x-queue-type': 'classic' },
    });
    await channel.bindQueue(queue, names.workers, '');
    await subscription.consume(queue, ({ content }) => this.#hear(content), { noAck: true });
    if (role === 'worker') await subscription.consume(names.workers, ignore);
    this.#listening.resolve(undefined);
    await untilAborted(signal, closed);
    this.#listening = Promise.withResolvers();
  }

  #hear(content: Buffer): void {
    try {
      const notice = JSON.parse(content.toString()) as Notice;
      if (notice.type === 'beat') this.#heard.set(notice.instance, { report: notice.report, at: performance.now() });
      if (notice.type === 'leave') this.#heard.delete(notice.instance);
      for (const listener of this.#listeners) listener(notice);
    } catch (error) {
      this.#broker.events.warn(error);
    }
  }
}
