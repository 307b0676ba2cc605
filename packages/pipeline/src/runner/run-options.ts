import { hostname } from 'node:os';
import type { BrokerOptions } from '../broker/broker.ts';
import { checkName, checkWhole, findStep } from '../layout.ts';
import type { Scale } from '../step-options.ts';
import { scalingOf, type Scaling, type Step } from '../step.ts';

export interface RunOptions<Names extends string = string> extends BrokerOptions {
  /** Unique among running workers. One that restarts under its id keeps its pinned messages. Default: host and pid. */
  workerId?: string;
  /** The steps that this process hosts. Default: all. */
  steps?: readonly Names[];
  /** Overrides the steps' own `scale`. */
  scale?: Partial<Record<Names, Scale>>;
  /** Anything JSON can hold, shown with this worker in `status()`. May be asynchronous. */
  details?: () => unknown;
  /** How long `stop()` lets running messages finish. Default 20,000. */
  graceMs?: number;
  /** How long a worker must be silent before its pinned messages are taken from it. Default 30,000. */
  workerGoneMs?: number;
  /** Gives up waiting for the broker: `run` then rejects. It has no effect once `run` has resolved. */
  signal?: AbortSignal;
  /** Called when `run` finds the broker unavailable and goes on waiting. */
  onWaiting?: (error: Error) => void;
}

export interface Plan {
  workerId: string;
  hosted: { step: Step; scaling: Scaling }[];
  graceMs: number;
  workerGoneMs: number;
}

export function planRun(steps: readonly Step[], options: RunOptions): Plan {
  const { workerId = `${hostname().slice(0, 56)}-${process.pid}`, scale = {} } = options;
  const names = options.steps ?? steps.map(({ name }) => name);
  checkName('worker id', workerId, /^\w[\w.-]{0,63}$/);
  for (const name of [...names, ...Object.keys(scale)]) findStep(steps, name);
  for (const { name, pin } of steps) {
    if (pin && names.includes(name) !== names.includes(pin.anchor)) {
      throw new TypeError(`Steps "${pin.anchor}" and "${name}" run on the same worker: host both or neither.`);
    }
  }
  const hosted = steps
    .filter(({ name }) => names.includes(name))
    .map((step) => ({
      step,
      scaling: scalingOf(step.name, scale[step.name] ?? step.scale ?? step.order?.weights.length),
    }));
  return {
    workerId,
    hosted,
    graceMs: checkWhole('graceMs', options.graceMs ?? 20_000, 0),
    workerGoneMs: checkWhole('workerGoneMs', options.workerGoneMs ?? 30_000, 500),
  };
}
