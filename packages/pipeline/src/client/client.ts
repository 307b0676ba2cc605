import type { StandardSchemaV1 } from '@standard-schema/spec';
import { Broker, type BrokerOptions } from '../broker/broker.ts';
import type { Listener, PipelineEvents } from '../events.ts';
import { checkName, shapeOf, type StepLayout, type StepShape } from '../layout.ts';
import { ignore } from '../time.ts';
import { Outbox, type PublishOptions } from './outbox.ts';
import { Presence } from './presence.ts';
import { readStatus, type Status } from './status.ts';
import { FAILED, MessageStore, REJECTED, TAPPED } from './stores.ts';
import type { FailedMessage, RejectedMessage, TappedMessage } from './stores.ts';

export interface ConnectOptions<Schema extends StandardSchemaV1 = StandardSchemaV1> extends BrokerOptions {
  name: string;
  /** The first step's schema. */
  schema: Schema;
  /** In order, with the same `orderBy`, `lanes` and `queueType` as the workers have. */
  steps: readonly StepLayout[];
}

/** Publishes into a pipeline and looks into it. */
export class Client<Message> {
  readonly failed: MessageStore<FailedMessage>;
  readonly rejected: MessageStore<RejectedMessage>;
  readonly tapped: MessageStore<TappedMessage>;
  readonly #broker: Broker;
  readonly #presence: Presence;
  readonly #outbox: Outbox;
  #lastStatus: Promise<unknown> = Promise.resolve();
  #nextStatus: Promise<Status> | undefined;

  constructor(broker: Broker, presence = new Presence(broker)) {
    this.#broker = broker;
    this.#presence = presence;
    this.#outbox = new Outbox(broker);
    this.failed = new MessageStore(broker, this.#outbox, FAILED);
    this.rejected = new MessageStore(broker, this.#outbox, REJECTED);
    this.tapped = new MessageStore(broker, this.#outbox, TAPPED);
  }

  /** False while the broker is down, silent or blocked by an alarm. */
  get connected(): boolean {
    return this.#broker.connected;
  }

  /** Sends messages into the first step, in order. Resolves once the broker has them all on disk. */
  publish(message: Message | readonly Message[], options: PublishOptions = {}): Promise<void> {
    return this.#outbox.publish(message, options);
  }

  /** Counts over all workers, none older than the call. Callers that come during one reading share the next. */
  status(): Promise<Status> {
    if (this.#nextStatus) return this.#nextStatus;
    const status = this.#lastStatus.then(() => {
      this.#nextStatus = undefined;
      return readStatus(this.#broker, this.#presence);
    });
    this.#lastStatus = status.catch(ignore);
    return (this.#nextStatus = status);
  }

  on<Name extends keyof PipelineEvents>(name: Name, listener: Listener<Name>): this {
    this.#broker.events.emitter.on(name, listener as () => void);
    return this;
  }

  once<Name extends keyof PipelineEvents>(name: Name, listener: Listener<Name>): this {
    this.#broker.events.emitter.once(name, listener as () => void);
    return this;
  }

  off<Name extends keyof PipelineEvents>(name: Name, listener: Listener<Name>): this {
    this.#broker.events.emitter.off(name, listener as () => void);
    return this;
  }

  /** Lets the publishes that have begun end, then disconnects. */
  async close(): Promise<void> {
    await this.#outbox.flush();
    await this.#broker.close();
  }
}

/** A client for a process that has no handlers. It connects in the background, and again after any outage. */
export function connect<Schema extends StandardSchemaV1>({
  name,
  schema,
  steps,
  ...options
}: ConnectOptions<Schema>): Client<StandardSchemaV1.InferInput<Schema>> {
  checkName('pipeline name', name);
  const shapes: StepShape[] = [];
  for (const step of steps) shapes.push(shapeOf(step, shapes));
  return new Client(new Broker({ name, schema, steps: shapes }, options));
}
