import type { Channel, GetMessage } from 'amqplib';
import { closeChannel } from './link.ts';

/** Goes through a queue by taking its messages, and puts back, in their order, those that were not removed. */
export class Cursor {
  removed = 0;
  readonly #channel: Channel;
  readonly #queue: string;
  #last: GetMessage | undefined;
  #taken = 0;
  #left = Infinity;

  constructor(channel: Channel, queue: string) {
    this.#channel = channel;
    this.#queue = queue;
  }

  /** Messages that arrive meanwhile are left alone, or a replay that fails again would never end. */
  async next(): Promise<GetMessage | undefined> {
    const message = this.#left > 0 && (await this.#channel.get(this.#queue));
    if (!message) return undefined;
    this.#taken++;
    this.#left = Math.min(this.#left - 1, message.fields.messageCount);
    return (this.#last = message);
  }

  remove(message: GetMessage): void {
    this.#channel.ack(message);
    this.removed++;
  }

  /** Resolves to how many messages the queue will have once they are back. */
  async close(): Promise<number> {
    try {
      // A quorum queue puts messages back behind those that were put back before, so all of those must go round too.
      while (this.#last?.fields.redelivered && (await this.next()));
    } finally {
      await closeChannel(this.#channel);
    }
    return this.#last ? this.#taken - this.removed + this.#left : 0;
  }
}
