import type { ChannelModel, ConfirmChannel, Message } from 'amqplib';
import { BrokerUnavailableError, toError } from '../errors.ts';
import { ignore } from '../time.ts';
import type { Parcel } from './envelope.ts';
import { Link } from './link.ts';

export interface Route {
  exchange: string;
  routingKey: string;
}
export type Shipment = Route & Parcel;

export const toQueue = (queue: string): Route => ({ exchange: '', routingKey: queue });

/** No queue took the message. The broker confirms such a message all the same. */
export class UnroutableError extends Error {
  override name = 'UnroutableError';
}

/** An alarm stops a connection after a message's header, so a message without a body would still be confirmed. */
const PROBE_BODY = Buffer.alloc(1);

/** Publishes on a connection of its own, since an alarm stalls all traffic on one that publishes, acks too. */
export class Publisher {
  readonly link: Link;
  /** Set while a memory or disk alarm blocks the connection. */
  alarm: Error | undefined;
  #channel: ConfirmChannel | undefined;
  readonly #unconfirmed = new Set<{ shipment: Shipment; isReturned: boolean }>();
  readonly #onChange: () => void;

  constructor(url: string, name: string, onChange: () => void) {
    this.#onChange = onChange;
    this.link = new Link({ url, name, onChange, prepare: (connection) => this.#prepare(connection) });
  }

  /** Resolves once the message is safe in a queue. Waits out an alarm. */
  send(shipment: Shipment): Promise<void> {
    const { exchange, routingKey, content, options } = shipment;
    const entry = { shipment, isReturned: false };
    return new Promise((resolve, reject) => {
      this.#open().publish(exchange, routingKey, content, options, (error: unknown) => {
        this.#unconfirmed.delete(entry);
        if (entry.isReturned) reject(new UnroutableError(`No queue is bound to ${exchange || routingKey}.`));
        else if (error) reject(toError(error));
        else resolve();
      });
      this.#unconfirmed.add(entry);
    });
  }

  /** Sends a message that need not reach anyone. */
  announce(exchange: string, content: Buffer): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#open().publish(exchange, '', content, {}, (error: unknown) => (error ? reject(toError(error)) : resolve()));
    });
  }

  /** Resolves if the broker is taking messages. It tells of an alarm only a connection that publishes. */
  probe(): Promise<void> {
    return this.announce('', PROBE_BODY);
  }

  #open(): ConfirmChannel {
    if (!this.#channel) throw new BrokerUnavailableError('The broker is not connected.');
    return this.#channel;
  }

  async #prepare(connection: ChannelModel): Promise<void> {
    this.alarm = undefined;
    connection.on('blocked', (reason) => this.#setAlarm(new Error(`an alarm blocks publishing (${reason})`)));
    connection.on('unblocked', () => this.#setAlarm(undefined));
    const channel = await connection.createConfirmChannel();
    channel.on('return', (message) => this.#markReturned(message));
    channel.on('error', ignore);
    channel.on('close', () => {
      this.#channel = undefined;
      // Deferred, so that a connection that is itself closing reports its own reason.
      queueMicrotask(() => void connection.close().catch(ignore));
    });
    this.#channel = channel;
  }

  /** A return comes before its confirmation, and names no delivery tag. */
  #markReturned({ fields, properties }: Message): void {
    for (const entry of this.#unconfirmed) {
      const { exchange, routingKey, options } = entry.shipment;
      entry.isReturned ||=
        options.messageId === properties.messageId && exchange === fields.exchange && routingKey === fields.routingKey;
    }
  }

  #setAlarm(alarm: Error | undefined): void {
    this.alarm = alarm;
    this.#onChange();
  }
}
