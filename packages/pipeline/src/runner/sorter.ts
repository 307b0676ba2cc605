import type { Message } from 'amqplib';
import { pack, type Envelope, type Pin } from '../broker/envelope.ts';
import { UnroutableError } from '../broker/publisher.ts';
import { keepSubscribed } from '../broker/subscription.ts';
import { findStep } from '../layout.ts';
import type { Step } from '../step.ts';
import { untilAborted } from '../time.ts';
import { admit } from './admission.ts';
import type { Host } from './host.ts';

const PREFETCH = 20;

async function orphan({ broker, router }: Host, step: Step, envelope: Envelope, pin: Pin, signal: AbortSignal) {
  const { anchor, whenGone } = step.pin as NonNullable<Step['pin']>;
  if (whenGone === 'restart') {
    const { headers, correlationId, pins, replayed } = envelope;
    // The count goes along, or a message that kills each worker it is pinned to would restart for ever.
    const crashes = pin.crashes + (envelope.crashes ?? 0);
    const restarted = { id: pin.id, payload: pin.payload, headers, correlationId, pins, replayed, crashes };
    await router.send(await router.enter(findStep(router.steps, anchor), restarted), signal);
  }
  broker.events.emit('orphaned', { step: step.name, messageId: envelope.id, workerId: pin.workerId, action: whenGone });
}

/** Sends a pinned step's message to its worker's queue. If that queue is closed, the worker is gone. */
export async function sort(host: Host, step: Step, delivery: Message, signal: AbortSignal): Promise<void> {
  const { broker, workerId } = host;
  const job = await admit(host, step, delivery, signal);
  if (!job) return;
  const { envelope } = job;
  // A message that was sent here past the step that pins it belongs to whoever takes it.
  const pin = envelope.pins?.[step.pin?.anchor ?? ''];
  const routingKey = broker.names.pinned(step.name, pin?.workerId ?? workerId);
  const shipment = { exchange: broker.names.pins, routingKey, ...pack(envelope) };
  if (!pin || pin.workerId === workerId) return broker.deliver([shipment], signal);
  try {
    await broker.publisher.send(shipment);
  } catch (error) {
    if (!(error instanceof UnroutableError)) throw error;
    await orphan(host, step, envelope, pin, signal);
  }
}

/** Serves a pinned step's shared queue, where retries, replays and messages from other workers arrive. */
export function keepSorting(host: Host, step: Step, until: AbortSignal): Promise<void> {
  return keepSubscribed(host.broker, until, async (subscription) => {
    const { channel, signal } = subscription;
    const sorting = new Set<Promise<unknown>>();
    await channel.prefetch(PREFETCH);
    const tag = await subscription.consume(host.broker.names.step(step.name), (delivery) => {
      const sorted: Promise<unknown> = sort(host, step, delivery, signal)
        .then(() => subscription.ack(delivery))
        .catch((error: unknown) => subscription.abandon(error))
        .then(() => sorting.delete(sorted));
      sorting.add(sorted);
    });
    await untilAborted(signal, until);
    await channel.cancel(tag);
    await Promise.all(sorting);
  });
}
