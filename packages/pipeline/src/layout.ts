import type { StandardSchemaV1 } from '@standard-schema/spec';

/** What a message's lane is chosen by: a key made from the message, a header, or a message property. */
export type OrderBy<Message> =
  ((message: Message) => string | number) | { header: string } | { property: 'correlationId' | 'messageId' };

/** The options that shape a step's queues. Every process of a pipeline must agree on them. */
export interface QueueOptions<Message> {
  /** Messages with the same key run one at a time, in publish order. */
  orderBy?: OrderBy<Message>;
  /** How many lanes an ordered step has, or each lane's weight. Default 8. */
  lanes?: number | readonly number[];
  /** Keeps a copy of the newest messages that entered the step. */
  tap?: { maxMessages: number; maxBytes?: number };
  /** Default `quorum`. */
  queueType?: 'quorum' | 'classic';
}

export interface StepLayout<Message = never> extends QueueOptions<Message> {
  name: string;
}

/** A step's layout with its defaults filled in. */
export interface StepShape {
  name: string;
  order?: { by: OrderBy<unknown>; weights: readonly number[] };
  tap?: { maxMessages: number; maxBytes?: number };
  queueType: 'quorum' | 'classic';
}

export interface Layout {
  name: string;
  schema: StandardSchemaV1;
  steps: readonly StepShape[];
}

const DEFAULT_LANES = 8;
export const MAX_LANES = 256;

export function checkName(kind: string, name: string, pattern = /^\w[\w-]{0,63}$/): void {
  if (typeof name !== 'string' || !pattern.test(name)) {
    throw new TypeError(`A ${kind} must match ${String(pattern)}; got ${JSON.stringify(name)}.`);
  }
}

export function checkWhole(label: string, value: number, min: number, max = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER ? `at least ${min}` : `from ${min} to ${max}`;
  throw new RangeError(`${label} must be a whole number, ${range}; got ${value}.`);
}

function laneWeights(step: string, lanes: number | readonly number[]): readonly number[] {
  checkWhole(`Step "${step}": the number of lanes`, typeof lanes === 'number' ? lanes : lanes.length, 1, MAX_LANES);
  if (typeof lanes === 'number') return Array.from({ length: lanes }, () => 1);
  return lanes.map((weight) => checkWhole(`Step "${step}": a lane's weight`, weight, 1, 100));
}

export function shapeOf(layout: StepLayout, earlier: readonly StepShape[]): StepShape {
  const { name, orderBy, lanes, tap, queueType = 'quorum' } = layout;
  checkName('step name', name);
  if (earlier.some((step) => step.name === name)) throw new TypeError(`There are two steps named "${name}".`);
  if (lanes !== undefined && !orderBy) throw new TypeError(`Step "${name}": lanes needs orderBy.`);
  if (orderBy && queueType !== 'quorum') throw new TypeError(`Step "${name}": orderBy needs quorum queues.`);
  if (tap) checkWhole(`Step "${name}": tap.maxMessages`, tap.maxMessages, 1);
  if (tap?.maxBytes !== undefined) checkWhole(`Step "${name}": tap.maxBytes`, tap.maxBytes, 1);
  const order = orderBy && { by: orderBy as OrderBy<unknown>, weights: laneWeights(name, lanes ?? DEFAULT_LANES) };
  return { name, order, tap, queueType };
}

export function findStep<Step extends { name: string }>(steps: readonly Step[], name: string): Step {
  const step = steps.find((candidate) => candidate.name === name);
  if (step) return step;
  throw new TypeError(`There is no step "${name}". The steps are ${steps.map((known) => known.name).join(', ')}.`);
}
