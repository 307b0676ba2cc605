import type { Channel } from 'amqplib';
import { LayoutError, toError } from '../errors.ts';
import type { StepShape } from '../layout.ts';
import { DELAY_RUNGS_MS } from './delay.ts';
import { digest } from './envelope.ts';
import type { Names } from './names.ts';
import { hashArguments } from './order-key.ts';

export const NOT_FOUND = 404;
const PRECONDITION_FAILED = 406;
export const replyCode = (error: unknown): unknown => (error as { code?: unknown }).code;

/** Queue arguments cannot change later, so this is one generous value and each step enforces its own deadline. */
const CONSUMER_TIMEOUT = { 'x-consumer-timeout': 7 * 86_400_000 };
/** By default a quorum queue drops a message at its 21st return. */
const QUORUM = { 'x-queue-type': 'quorum', 'x-delivery-limit': -1, ...CONSUMER_TIMEOUT };
const CLASSIC = { 'x-queue-type': 'classic', ...CONSUMER_TIMEOUT };
const ONE_CONSUMER = { ...QUORUM, 'x-single-active-consumer': true };
const DEFAULT_TAP_BYTES = 64 * 1024 * 1024;

const workArguments = (step: StepShape): object => (step.queueType === 'quorum' ? QUORUM : CLASSIC);

/** The queues that hold a step's ready messages, pinned ones aside. */
export const workQueues = (names: Names, { name, order }: StepShape): string[] =>
  order ? order.weights.map((_, index) => names.lane(name, index)) : [names.step(name)];

export const delayQueues = (names: Names, { name, order }: StepShape): string[] =>
  order ? [] : DELAY_RUNGS_MS.map((ms) => names.delay(name, ms));

function describeLayout({ order, queueType }: StepShape): string {
  if (!order) return `one ${queueType} queue`;
  const hashing = hashArguments(order.by);
  const isPlain = order.weights.every((weight) => weight === 1) && Object.keys(hashing).length === 0;
  const variant = isPlain ? '' : ` (weights and key ${digest(JSON.stringify([order.weights, hashing])).slice(0, 8)})`;
  return `${order.weights.length} lanes${variant}`;
}

/** The broker refuses to redeclare an exchange with another alternate, which makes one an atomic record of the layout. */
async function claimLayout(channel: Channel, names: Names, step: StepShape): Promise<void> {
  const wanted = describeLayout(step);
  try {
    await channel.assertExchange(names.layout(step.name), 'fanout', { internal: true, alternateExchange: wanted });
  } catch (cause) {
    if (replyCode(cause) !== PRECONDITION_FAILED) throw cause;
    const current = /current is '([^']+)'/.exec(toError(cause).message)?.[1] ?? 'another layout';
    throw new LayoutError(
      `Step "${step.name}" has ${current} in the broker, and this process asks for ${wanted}. Changing that in place ` +
        'would reorder or strand messages. To change it: stop the publishers, let the step run empty, stop the ' +
        'workers, call resetStep({ url, name, step }), then start every process with the new layout.',
      { cause },
    );
  }
}

async function declareLanes(channel: Channel, names: Names, step: string, order: NonNullable<StepShape['order']>) {
  const exchange = names.lanes(step);
  await channel.assertExchange(exchange, 'x-consistent-hash', { arguments: hashArguments(order.by) });
  // The order of binding makes the ring. This is the order in which a broker that rebuilds it reads the bindings.
  const lanes = order.weights
    .map((weight, index) => ({ key: String(weight), queue: names.lane(step, index) }))
    .toSorted((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  for (const { key, queue } of lanes) {
    await channel.assertQueue(queue, { arguments: ONE_CONSUMER });
    await channel.bindQueue(queue, exchange, key);
  }
  await channel.bindExchange(exchange, names.step(step), '');
}

async function declareQueue(channel: Channel, names: Names, step: StepShape): Promise<void> {
  const queue = names.step(step.name);
  await channel.assertQueue(queue, { arguments: workArguments(step) });
  await channel.bindQueue(queue, queue, '');
  const backToQueue = {
    ...QUORUM,
    'x-dead-letter-exchange': '',
    'x-dead-letter-routing-key': queue,
    'x-dead-letter-strategy': 'at-least-once',
    'x-overflow': 'reject-publish',
  };
  for (const delay of delayQueues(names, step)) await channel.assertQueue(delay, { arguments: backToQueue });
}

export async function declareStep(channel: Channel, names: Names, step: StepShape): Promise<void> {
  const { name, order, tap } = step;
  await claimLayout(channel, names, step);
  await channel.assertExchange(names.step(name), 'fanout');
  await (order ? declareLanes(channel, names, name, order) : declareQueue(channel, names, step));
  await channel.assertQueue(names.failed(name), { arguments: QUORUM });
  await channel.assertQueue(names.rejected(name), { arguments: QUORUM });
  if (!tap) return;
  const bounds = { 'x-max-length': tap.maxMessages, 'x-max-length-bytes': tap.maxBytes ?? DEFAULT_TAP_BYTES };
  await channel.assertQueue(names.tap(name), { arguments: { ...QUORUM, ...bounds } });
  await channel.bindQueue(names.tap(name), names.step(name), '');
}

export async function declareShared(channel: Channel, names: Names): Promise<void> {
  await channel.assertExchange(names.workers, 'fanout');
  await channel.assertQueue(names.workers, { arguments: QUORUM });
  await channel.assertExchange(names.pins, 'direct');
  await channel.assertQueue(names.pins, { arguments: QUORUM });
}

export async function declarePinned(channel: Channel, names: Names, step: StepShape, workerId: string): Promise<void> {
  const queue = names.pinned(step.name, workerId);
  await channel.assertQueue(queue, { arguments: workArguments(step) });
  await channel.bindQueue(queue, names.pins, queue);
}

/** Tells a refusal, which needs an operator, from a broker that merely went away while declaring. */
export function explainRefusal(cause: unknown): Error {
  const error = toError(cause);
  if (/exchange type 'x-consistent-hash'/.test(error.message)) {
    return new LayoutError('orderBy needs a plugin: run "rabbitmq-plugins enable rabbitmq_consistent_hash_exchange".', {
      cause,
    });
  }
  if (replyCode(error) !== PRECONDITION_FAILED) return error;
  return new LayoutError(`A queue or exchange exists with other settings. Empty and delete it. ${error.message}`, {
    cause,
  });
}
