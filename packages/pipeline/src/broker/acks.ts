import type { Channel, Message } from 'amqplib';

/** Sends a turn's acknowledgements together. Each one costs a quorum queue a log entry, however many it covers. */
export class Acks {
  readonly #channel: Channel;
  /** In the order of delivery. */
  readonly #open = new Set<Message>();
  readonly #finished = new Set<Message>();

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  expect(message: Message): void {
    this.#open.add(message);
  }

  add(message: Message): void {
    if (this.#finished.size === 0) process.nextTick(() => this.flush());
    this.#finished.add(message);
  }

  flush(): void {
    let lastOfRun: Message | undefined;
    for (const message of this.#open) {
      if (!this.#finished.delete(message)) break;
      this.#open.delete((lastOfRun = message));
    }
    try {
      if (lastOfRun) this.#channel.ack(lastOfRun, true);
      for (const message of this.#finished) if (this.#open.delete(message)) this.#channel.ack(message);
    } catch {
      // The channel has closed, so the broker delivers these messages again.
    }
    this.#finished.clear();
  }
}
