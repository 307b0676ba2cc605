import type { ConsumeMessage } from 'amqplib';
import { pack, type Envelope } from '../broker/envelope.ts';
import { toQueue } from '../broker/publisher.ts';
import type { Subscription } from '../broker/subscription.ts';
import type { Step } from '../step.ts';
import { admit } from './admission.ts';
import type { Host } from './host.ts';
import { Move } from './move.ts';

/** Quorum queues serve priorities above 4 ahead of the rest. */
const AHEAD_OF_BACKLOG = 5;

/** A message that was merely returned would count as a crash, so a stop publishes it afresh. */
async function handBack({ broker }: Host, queue: string, envelope: Envelope): Promise<void> {
  const { content, options } = pack(envelope);
  await broker.checkAvailable();
  await broker.publisher.send({ ...toQueue(queue), content, options: { ...options, priority: AHEAD_OF_BACKLOG } });
}

async function settle(host: Host, step: Step, queue: string, delivery: ConsumeMessage, signal: AbortSignal) {
  const job = await admit(host, step, delivery, signal);
  if (!job) return;
  const { envelope } = job;
  try {
    // A classic queue does not count returns, so there the count travels in a new copy of the message.
    const isUncounted = step.queueType === 'classic' && delivery.fields.redelivered;
    const waiting = isUncounted
      ? { ...envelope, crashes: (envelope.crashes ?? 0) + 1 }
      : await new Move(host, step, job, signal).make();
    if (waiting) await host.broker.deliver([host.router.park(step, waiting)], signal);
  } catch (error) {
    if (!host.halted.aborted || signal.reason !== host.halted.reason) throw error;
    await handBack(host, queue, envelope);
  }
}

/** Sees an unordered step's delivery through, and acknowledges it only when what follows from it is safe. */
export async function handleDelivery(
  host: Host,
  step: Step,
  queue: string,
  subscription: Subscription,
  delivery: ConsumeMessage,
): Promise<void> {
  try {
    await settle(host, step, queue, delivery, subscription.signal);
    subscription.ack(delivery);
  } catch (error) {
    subscription.abandon(error);
  }
}
