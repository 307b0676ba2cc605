import type { ConsumeMessage } from 'amqplib';
import { keepSubscribed, type Subscription } from '../broker/subscription.ts';
import type { PinnedQueue } from '../client/presence.ts';
import { pause } from '../time.ts';
import type { Heartbeat } from './heartbeat.ts';
import type { Host } from './host.ts';
import { sort } from './sorter.ts';

interface Watch extends PinnedQueue {
  entry: ConsumeMessage;
  /** Whether the queue has been cut off from its senders. */
  isClosed: boolean;
}

const CHECK_INTERVAL_MS = 1000;

/**
 * Empties and deletes the pinned queues of workers that are gone. Each worker lists its queues in the broker. The
 * running workers hold those entries unacknowledged, so the list outlives any of them, and all of them together.
 */
export class Rescuer {
  readonly ended: Promise<void>;
  readonly #host: Host;
  readonly #heartbeat: Heartbeat;
  readonly #watches = new Map<string, Watch>();

  constructor(host: Host, heartbeat: Heartbeat, until: AbortSignal) {
    this.#host = host;
    this.#heartbeat = heartbeat;
    this.ended = keepSubscribed(host.broker, until, async (subscription) => {
      this.#watches.clear();
      await subscription.consume(host.broker.names.pins, (entry) => this.#watch(subscription, entry));
      while (!subscription.signal.aborted && !until.aborted) {
        for (const [queue, watch] of this.#watches) await this.#check(subscription, queue, watch);
        await pause(CHECK_INTERVAL_MS, subscription.signal, until);
      }
    });
  }

  get watched(): PinnedQueue[] {
    return [...this.#watches.values()].map(({ step, workerId }) => ({ step, workerId }));
  }

  #watch(subscription: Subscription, entry: ConsumeMessage): void {
    const { step, workerId } = JSON.parse(entry.content.toString()) as PinnedQueue;
    const queue = this.#host.broker.names.pinned(step, workerId);
    const older = this.#watches.get(queue);
    if (older) subscription.ack(older.entry);
    this.#watches.set(queue, { step, workerId, entry, isClosed: false });
  }

  async #check(subscription: Subscription, queue: string, watch: Watch): Promise<void> {
    const { channel, session, signal } = subscription;
    const { broker, router } = this.#host;
    const step = router.steps.find(({ name, pin }) => pin && name === watch.step);
    if (!step || !this.#heartbeat.isGone(watch.workerId)) return;
    const { messageCount, consumerCount } = await session.inspector.count(queue);
    if (consumerCount > 0 || this.#watches.get(queue) !== watch) return;
    // Deleting waits for a later check, by when any message that was on its way to the queue has arrived.
    if (watch.isClosed && messageCount === 0) {
      this.#watches.delete(queue);
      await channel.deleteQueue(queue);
      subscription.ack(watch.entry);
      return;
    }
    await channel.unbindQueue(queue, broker.names.pins, queue);
    watch.isClosed = true;
    await session.inspector.browse(queue, (message) => sort(this.#host, step, message, signal).then(() => true));
  }
}
