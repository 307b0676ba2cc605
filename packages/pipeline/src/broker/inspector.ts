import type { Channel, ChannelModel, GetMessage } from 'amqplib';
import { ignore } from '../time.ts';
import { openChannel, withChannel } from './link.ts';
import { NOT_FOUND, replyCode } from './topology.ts';

export interface QueueCounts {
  exists: boolean;
  /** Ready messages only. */
  messageCount: number;
  consumerCount: number;
}

/** Looks into the queues of one connection. A missing queue counts as empty. */
export class Inspector {
  readonly #connection: ChannelModel;
  #channel: Channel | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(connection: ChannelModel) {
    this.#connection = connection;
  }

  /** One at a time, since asking for a missing queue closes the channel under any other question. */
  count(queue: string): Promise<QueueCounts> {
    const counts = this.#turn.then(() => this.#ask(queue));
    this.#turn = counts.catch(ignore);
    return counts;
  }

  /**
   * Shows `visit` the messages that are in a queue now, oldest first. Those for which it returns true are removed, and
   * the rest keep their places. Resolves to the number removed.
   */
  async browse(
    queue: string,
    visit: (message: GetMessage) => boolean | Promise<boolean>,
    limit = Infinity,
  ): Promise<number> {
    if ((await this.count(queue)).messageCount === 0) return 0;
    return withChannel(this.#connection, async (channel) => {
      let removed = 0;
      // Messages that arrive meanwhile are left alone, or a replay that fails again would never end.
      for (let left = limit; left > 0; left--) {
        const message = await channel.get(queue);
        if (!message) break;
        left = Math.min(left, message.fields.messageCount + 1);
        if (!(await visit(message))) continue;
        channel.ack(message);
        removed++;
      }
      return removed;
    });
  }

  async purge(queue: string): Promise<number> {
    if (!(await this.count(queue)).exists) return 0;
    return (await withChannel(this.#connection, (channel) => channel.purgeQueue(queue))).messageCount;
  }

  async #ask(queue: string): Promise<QueueCounts> {
    try {
      this.#channel ??= await openChannel(this.#connection);
      return { exists: true, ...(await this.#channel.checkQueue(queue)) };
    } catch (error) {
      this.#channel = undefined;
      if (replyCode(error) === NOT_FOUND) return { exists: false, messageCount: 0, consumerCount: 0 };
      throw error;
    }
  }
}
