import type { Broker } from '../broker/broker.ts';
import { nextHop } from '../broker/delay.ts';
import { digest, pack, toJson, type Envelope, type Pin } from '../broker/envelope.ts';
import { routingKeyOf } from '../broker/order-key.ts';
import { toQueue, type Shipment } from '../broker/publisher.ts';
import { PermanentError, toError } from '../errors.ts';
import { findStep } from '../layout.ts';
import { End, SendTo } from '../outcomes.ts';
import { validate } from '../schema.ts';
import type { Step } from '../step.ts';
import { ignore } from '../time.ts';

const SEND_WINDOW = 500;

/** Works out where a message goes next. */
export class Router {
  readonly steps: readonly Step[];
  readonly #broker: Broker;
  readonly #workerId: string;

  constructor(broker: Broker, steps: readonly Step[], workerId: string) {
    this.steps = steps;
    this.#broker = broker;
    this.#workerId = workerId;
  }

  /** What a handler's result asks to be sent. A result that cannot be sent would be the same on a retry. */
  async onward(from: Step, envelope: Envelope, result: unknown): Promise<Shipment[]> {
    try {
      return await this.#onward(from, envelope, result);
    } catch (cause) {
      throw cause instanceof PermanentError ? cause : new PermanentError(toError(cause).message, { cause });
    }
  }

  async enter(step: Step, envelope: Envelope): Promise<Shipment[]> {
    const { names } = this.#broker;
    const parcel = pack(envelope);
    if (step.pin && envelope.pins?.[step.pin.anchor]?.workerId === this.#workerId) {
      // Straight to this worker's own queue, which passes by the exchange that feeds the tap.
      const own = { exchange: names.pins, routingKey: names.pinned(step.name, this.#workerId), ...parcel };
      return step.tap ? [own, { ...toQueue(names.tap(step.name)), ...parcel }] : [own];
    }
    const routingKey = step.order ? await this.#laneKey(step, step.order, envelope) : '';
    return [{ exchange: names.step(step.name), routingKey, ...parcel }];
  }

  /** Into a delay queue, from which the broker returns it to the step. */
  park(step: Step, envelope: Envelope): Shipment {
    const { rungMs, waitMs } = nextHop((envelope.dueAt ?? 0) - Date.now());
    const { content, options } = pack(envelope);
    return {
      ...toQueue(this.#broker.names.delay(step.name, rungMs)),
      content,
      options: { ...options, expiration: waitMs },
    };
  }

  async send(shipments: readonly Shipment[], signal: AbortSignal): Promise<void> {
    for (let start = 0; start < shipments.length; start += SEND_WINDOW) {
      await this.#broker.deliver(shipments.slice(start, start + SEND_WINDOW), signal);
    }
  }

  async #onward(from: Step, envelope: Envelope, result: unknown): Promise<Shipment[]> {
    if (End.is(result)) return [];
    const isSent = result instanceof SendTo;
    const target = isSent ? findStep(this.steps, result.step) : this.steps[this.steps.indexOf(from) + 1];
    if (!target) return [];
    const { headers, correlationId } = envelope;
    const pins = this.#pinsFor(target, from, envelope);
    const enter = (id: string, payload: unknown) => this.enter(target, { id, payload, headers, correlationId, pins });
    const value = isSent ? result.message : result;
    if (!Array.isArray(value)) return enter(envelope.id, value === undefined ? envelope.payload : value);
    const shipments: Shipment[] = [];
    for (const [index, payload] of (value as unknown[]).entries()) {
      if (End.is(payload) || payload instanceof SendTo) throw new TypeError('A list cannot hold end() or sendTo().');
      shipments.push(...(await enter(digest(`${envelope.id}/${from.name}/${index}`), payload)));
    }
    return shipments;
  }

  /** The pins that the target, or a step after it, still follows. */
  #pinsFor(target: Step, from: Step, { id, payload, pins, crashes = 0 }: Envelope): Envelope['pins'] {
    const ahead = this.steps.slice(this.steps.indexOf(target));
    let kept: Record<string, Pin> | undefined;
    for (const { pin: follows } of ahead) {
      if (!follows || ahead.some(({ name }) => name === follows.anchor)) continue;
      const pin =
        follows.anchor === from.name ? { workerId: this.#workerId, id, payload, crashes } : pins?.[follows.anchor];
      if (pin) kept = { ...kept, [follows.anchor]: pin };
    }
    return kept;
  }

  async #laneKey({ schema }: Step, { by }: NonNullable<Step['order']>, envelope: Envelope): Promise<string> {
    const message = await validate(schema, JSON.parse(toJson(envelope.payload))).catch(ignore);
    // An invalid message may take any lane: it is rejected on arrival.
    return message === undefined ? '' : routingKeyOf(by, message, envelope);
  }
}
