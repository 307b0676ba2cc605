import type { Message } from 'amqplib';
import { idOf, unpack, type Envelope } from '../broker/envelope.ts';
import { toQueue } from '../broker/publisher.ts';
import { packRejected } from '../broker/rejection.ts';
import { toError } from '../errors.ts';
import { validate } from '../schema.ts';
import type { Step } from '../step.ts';
import type { Host } from './host.ts';

/** A valid message at a step. */
export interface Job {
  envelope: Envelope;
  /** What the schema made of the payload. */
  message: unknown;
}

/** Parses and validates a delivery. Resolves to nothing once an invalid one is safe in the rejected queue. */
export async function admit(
  { broker }: Host,
  step: Step,
  delivery: Message,
  signal: AbortSignal,
): Promise<Job | undefined> {
  try {
    const envelope = unpack(delivery);
    if (step.order) envelope.key = delivery.fields.routingKey;
    return { envelope, message: await readMessage(step, envelope) };
  } catch (thrown) {
    const error = toError(thrown);
    await broker.deliver([{ ...toQueue(broker.names.rejected(step.name)), ...packRejected(delivery, error) }], signal);
    broker.events.emit('rejected', { step: step.name, messageId: idOf(delivery), error });
    return undefined;
  }
}

/** Validates a copy, so that a handler which changes its message cannot change what is retried or passed on. */
export const readMessage = ({ schema }: Step, { payload }: Envelope): Promise<unknown> =>
  validate(schema, JSON.parse(JSON.stringify(payload)));
