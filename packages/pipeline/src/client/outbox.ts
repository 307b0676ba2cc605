import { randomUUID } from 'node:crypto';
import { unavailable, type Broker } from '../broker/broker.ts';
import { checkHeaders, digest, pack, toJson, type Envelope } from '../broker/envelope.ts';
import { routingKeyOf } from '../broker/order-key.ts';
import { UnroutableError, type Shipment } from '../broker/publisher.ts';
import { BrokerUnavailableError, InvalidMessageError, toError } from '../errors.ts';
import type { StepShape } from '../layout.ts';
import { validate } from '../schema.ts';
import { ignore } from '../time.ts';

export interface PublishOptions {
  /** Random by default. The elements of a list get ids made from this one. */
  messageId?: string;
  correlationId?: string;
  headers?: Record<string, string | number | boolean>;
}

interface Request {
  shipments: readonly Shipment[];
  sent: number;
  done: PromiseWithResolvers<undefined>;
}

/** Small enough for a busy broker to confirm well within the timeout, which therefore holds for a list of any length. */
const BATCH_MESSAGES = 500;
const BATCH_BYTES = 4 * 1024 * 1024;
const MAX_ID_BYTES = 255;

function checkOptions({ messageId = '', correlationId = '', headers = {} }: PublishOptions): void {
  checkHeaders(headers);
  if ([messageId, correlationId, ...Object.keys(headers)].some((text) => Buffer.byteLength(text) > MAX_ID_BYTES)) {
    throw new InvalidMessageError(`An id or a header's name may have up to ${MAX_ID_BYTES} bytes.`);
  }
}

/** Publishes for a caller who is waiting: in the order of the calls, and with an answer in bounded time. */
export class Outbox {
  readonly #broker: Broker;
  #requests: Request[] = [];
  #preparing: Promise<unknown> = Promise.resolve();
  #sending: Promise<void> | undefined;

  constructor(broker: Broker) {
    this.#broker = broker;
  }

  async publish(input: unknown, options: PublishOptions): Promise<void> {
    // Validation may be asynchronous, and must not let a later call overtake this one.
    const prepared = this.#preparing.then(() => this.#prepare(input, options));
    this.#preparing = prepared.catch(ignore);
    await this.send(await prepared);
  }

  send(shipments: readonly Shipment[]): Promise<void> {
    if (shipments.length === 0) return Promise.resolve();
    const done = Promise.withResolvers<undefined>();
    this.#requests.push({ shipments, sent: 0, done });
    this.#sending ??= this.#sendAll();
    return done.promise;
  }

  /** Resolves when every call made so far has its answer. */
  async flush(): Promise<void> {
    await this.#preparing;
    await this.#sending;
  }

  async #prepare(input: unknown, options: PublishOptions): Promise<Shipment[]> {
    checkOptions(options);
    const { layout, names } = this.#broker;
    const { name, order } = layout.steps[0] as StepShape;
    const { messageId, correlationId, headers = {} } = options;
    const isList = Array.isArray(input);
    const shipments: Shipment[] = [];
    for (const [index, value] of (isList ? (input as unknown[]) : [input]).entries()) {
      const id = messageId === undefined ? randomUUID() : isList ? digest(`${messageId}/${index}`) : messageId;
      // What is checked is what the step will receive: a Date, for one, arrives as a string.
      const envelope: Envelope = { id, payload: JSON.parse(toJson(value)), headers, correlationId };
      const message = await validate(layout.schema, envelope.payload);
      const routingKey = order ? routingKeyOf(order.by, message, envelope) : '';
      shipments.push({ exchange: names.step(name), routingKey, ...pack(envelope) });
    }
    return shipments;
  }

  async #sendAll(): Promise<void> {
    while (this.#requests.length > 0) {
      try {
        // A message written to a blocked or frozen connection would arrive long after its caller was told it failed.
        await this.#broker.checkAvailable();
        await this.#confirm(this.#takeBatch());
        const open = this.#requests.findIndex(({ sent, shipments }) => sent < shipments.length);
        for (const { done } of this.#requests.splice(0, open < 0 ? Infinity : open)) done.resolve(undefined);
      } catch (error) {
        // Calls that wait behind a failure fail with it, so none overtakes it and none waits for a second timeout.
        for (const { done, sent } of this.#requests.splice(0)) done.reject(unavailable(toError(error), sent > 0));
      }
    }
    this.#sending = undefined;
  }

  #takeBatch(): Shipment[] {
    const batch: Shipment[] = [];
    let bytes = 0;
    for (const request of this.#requests) {
      while (request.sent < request.shipments.length) {
        if (batch.length >= BATCH_MESSAGES || bytes >= BATCH_BYTES) return batch;
        const shipment = request.shipments[request.sent++] as Shipment;
        batch.push(shipment);
        bytes += shipment.content.length;
      }
    }
    return batch;
  }

  async #confirm(batch: Shipment[]): Promise<void> {
    const { publisher } = this.#broker;
    const returned: Shipment[] = [];
    const send = (shipment: Shipment): Promise<unknown> =>
      publisher.send(shipment).catch((error: unknown) => {
        if (!(error instanceof UnroutableError)) throw error;
        returned.push(shipment);
      });
    try {
      await this.#broker.inTime(Promise.all(batch.map(send)));
      if (returned.length === 0) return;
      await this.#broker.inTime(this.#broker.repair());
      await this.#broker.inTime(Promise.all(returned.map((shipment) => publisher.send(shipment))));
    } catch (error) {
      if (error instanceof BrokerUnavailableError) publisher.link.drop();
      void this.#broker.repair();
      throw error;
    }
  }
}
