import type { Channel, ConsumeMessage, Options } from 'amqplib';
import { pause, sharedController } from '../time.ts';
import { Acks } from './acks.ts';
import type { Broker } from './broker.ts';
import { closeChannel, openChannel } from './link.ts';
import type { Session } from './session.ts';

const REOPEN_DELAY_MS = 250;

/** A channel to consume on. */
export class Subscription {
  readonly session: Session;
  readonly channel: Channel;
  readonly #acks: Acks;
  readonly #lost = sharedController();

  constructor(session: Session, channel: Channel) {
    this.session = session;
    this.#acks = new Acks(channel);
    this.channel = channel.on('close', () => this.abandon(new Error('The channel to the broker was lost.')));
  }

  /** Aborts when this channel's messages are no longer ours to work on. */
  get signal(): AbortSignal {
    return this.#lost.signal;
  }

  abandon(reason: unknown): void {
    this.#lost.abort(reason);
  }

  /** Returns the function that undoes this. */
  abandonOn(signal: AbortSignal): () => void {
    const abandon = (): void => this.abandon(signal.reason);
    signal.addEventListener('abort', abandon);
    return () => signal.removeEventListener('abort', abandon);
  }

  async consume(queue: string, take: (message: ConsumeMessage) => void, options?: Options.Consume): Promise<string> {
    const onMessage = (message: ConsumeMessage | null): void => {
      if (message && !options?.noAck) this.#acks.expect(message);
      if (message) take(message);
      else this.abandon(new Error(`The broker cancelled the consumer of ${queue}.`));
    };
    return (await this.channel.consume(queue, onMessage, options)).consumerTag;
  }

  ack(message: ConsumeMessage): void {
    this.#acks.add(message);
  }

  close(): Promise<void> {
    this.#acks.flush();
    return closeChannel(this.channel);
  }
}

/** Runs `use` on a new channel, and again each time that it ends, until `until` aborts. */
export async function keepSubscribed(
  broker: Broker,
  until: AbortSignal,
  use: (subscription: Subscription) => Promise<void>,
): Promise<void> {
  const isWanted = (): boolean => !until.aborted && !broker.closed.aborted;
  while (isWanted()) {
    try {
      const session = await broker.session(until);
      const subscription = new Subscription(session, await openChannel(session.connection));
      try {
        await use(subscription);
        subscription.signal.throwIfAborted();
      } finally {
        await subscription.close();
      }
    } catch (error) {
      if (!isWanted()) return;
      const isOutage = !broker.connected;
      if (!isOutage) broker.events.warn(error);
      await pause(REOPEN_DELAY_MS, until);
      if (!isOutage) await broker.repair();
    }
  }
}
