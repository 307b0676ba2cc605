import type { Channel, ChannelModel, GetMessage } from 'amqplib';
import { ignore, pause } from '../time.ts';
import { Cursor } from './cursor.ts';
import { openChannel, withChannel } from './link.ts';
import { NOT_FOUND, replyCode } from './topology.ts';

export interface QueueCounts {
  exists: boolean;
  /** Ready messages only. */
  messageCount: number;
  consumerCount: number;
}

interface BrowseOptions {
  limit?: number;
  /** How long the rest may take to be back. Another reader can keep them, so this wait can run out. */
  returnWaitMs?: number;
}

const RETURN_WAIT_MS = 2000;
const MAX_RETURN_POLL_MS = 100;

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
    { limit = Infinity, returnWaitMs = RETURN_WAIT_MS }: BrowseOptions = {},
  ): Promise<number> {
    if (limit === 0 || (await this.count(queue)).messageCount === 0) return 0;
    const cursor = new Cursor(await openChannel(this.#connection), queue);
    try {
      for (let seen = 0; seen < limit; seen++) {
        const message = await cursor.next();
        if (!message) break;
        if (await visit(message)) cursor.remove(message);
      }
      return cursor.removed;
    } finally {
      await this.#untilHolds(queue, await cursor.close(), returnWaitMs);
    }
  }

  async purge(queue: string): Promise<number> {
    if (!(await this.count(queue)).exists) return 0;
    return (await withChannel(this.#connection, (channel) => channel.purgeQueue(queue))).messageCount;
  }

  /** The broker puts messages back some time after their channel has closed. The next call should find them. */
  async #untilHolds(queue: string, messages: number, withinMs: number): Promise<void> {
    const deadline = performance.now() + withinMs;
    for (let waitMs = 1; performance.now() < deadline; waitMs = Math.min(2 * waitMs, MAX_RETURN_POLL_MS)) {
      if ((await this.count(queue)).messageCount >= messages) return;
      await pause(waitMs);
    }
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
