import type { Message } from 'amqplib';
import type { Broker } from '../broker/broker.ts';
import { idOf, pack, unpack, type Parcel } from '../broker/envelope.ts';
import { rejectionOf, repack } from '../broker/rejection.ts';
import type { ErrorRecord } from '../error-record.ts';
import { checkWhole, findStep } from '../layout.ts';
import type { Outbox } from './outbox.ts';

export interface FailedMessage {
  id: string;
  message: unknown;
  error: ErrorRecord;
  attempts: number;
  failedAt: Date;
}

export interface RejectedMessage {
  id: string;
  bytes: Buffer;
  reason: string;
  rejectedAt: Date;
}

export interface TappedMessage {
  id: string;
  /** Undefined when the bytes are not JSON. */
  message: unknown;
  bytes: Buffer;
}

type Filter<Entry> = (entry: Entry) => boolean | Promise<boolean>;

interface Kind<Entry> {
  queue: 'failed' | 'rejected' | 'tap';
  describe: (message: Message) => Entry;
  routingKey: (message: Message) => string;
}

function tryUnpack(message: Message): ReturnType<typeof unpack> | undefined {
  try {
    return unpack(message);
  } catch {
    return undefined;
  }
}

/** The message as it first entered the step, with every attempt still to spend. */
function renew(message: Message): Parcel {
  const envelope = tryUnpack(message);
  if (!envelope) return repack(message);
  const { id, payload, headers, correlationId, pins } = envelope;
  return pack({ id, payload, headers, correlationId, pins, replayed: true });
}

export const FAILED: Kind<FailedMessage> = {
  queue: 'failed',
  describe(message) {
    const { payload, failure, attempts = 0 } = tryUnpack(message) ?? {};
    const error = failure?.error ?? { name: 'Error', message: 'Another program put this message in the error queue.' };
    return { id: idOf(message), message: payload, error, attempts, failedAt: new Date(failure?.at ?? 0) };
  },
  routingKey: (message) => tryUnpack(message)?.key ?? '',
};

export const REJECTED: Kind<RejectedMessage> = {
  queue: 'rejected',
  describe(message) {
    const { reason, at } = rejectionOf(message);
    return { id: idOf(message), bytes: message.content, reason, rejectedAt: new Date(at) };
  },
  routingKey: (message) => rejectionOf(message).key,
};

export const TAPPED: Kind<TappedMessage> = {
  queue: 'tap',
  describe: (message) => ({ id: idOf(message), message: tryUnpack(message)?.payload, bytes: message.content }),
  routingKey: (message) => message.fields.routingKey,
};

/** One kind of queue that holds each step's messages for a person to look at. */
export class MessageStore<Entry> {
  readonly #broker: Broker;
  readonly #outbox: Outbox;
  readonly #kind: Kind<Entry>;

  constructor(broker: Broker, outbox: Outbox, kind: Kind<Entry>) {
    this.#broker = broker;
    this.#outbox = outbox;
    this.#kind = kind;
  }

  async count(step: string): Promise<number> {
    const queue = await this.#open(step);
    return (await this.#broker.ask(({ inspector }) => inspector.count(queue))).messageCount;
  }

  /** The oldest messages, which stay where they are. */
  async read(step: string, { limit = 100 }: { limit?: number } = {}): Promise<Entry[]> {
    if (limit !== Infinity) checkWhole('limit', limit, 0);
    const entries: Entry[] = [];
    const keep = (message: Message): boolean => {
      entries.push(this.#kind.describe(message));
      return false;
    };
    await this.#browse(step, keep, limit);
    return entries;
  }

  /** Moves messages back into their step. Resolves to how many. */
  replay(step: string, filter?: Filter<Entry>): Promise<number> {
    return this.#browse(step, async (message) => {
      if (filter && !(await filter(this.#kind.describe(message)))) return false;
      const route = { exchange: this.#broker.names.step(step), routingKey: this.#kind.routingKey(message) };
      await this.#outbox.send([{ ...route, ...renew(message) }]);
      return true;
    });
  }

  /** Deletes messages. Resolves to how many. */
  async purge(step: string, filter?: Filter<Entry>): Promise<number> {
    if (filter) return this.#browse(step, (message) => filter(this.#kind.describe(message)));
    const queue = await this.#open(step);
    return this.#broker.ask(({ inspector }) => inspector.purge(queue));
  }

  async #open(name: string): Promise<string> {
    const step = findStep(this.#broker.layout.steps, name);
    await this.#broker.ask((session) => session.declareStep(step));
    return this.#broker.names[this.#kind.queue](name);
  }

  async #browse(step: string, visit: Filter<Message>, limit?: number): Promise<number> {
    const queue = await this.#open(step);
    const { inspector } = await this.#broker.ask((session) => Promise.resolve(session));
    return inspector.browse(queue, visit, { limit, returnWaitMs: this.#broker.timeoutMs });
  }
}
