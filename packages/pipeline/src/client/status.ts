import type { Broker } from '../broker/broker.ts';
import { delayQueues, workQueues } from '../broker/topology.ts';
import type { StepShape } from '../layout.ts';
import type { PinnedQueue, Presence, Report } from './presence.ts';

export interface StepStatus {
  name: string;
  /** Includes delayed and pinned messages. */
  waiting: number;
  delayed: number;
  running: number;
  consumers: number;
  failed: number;
  rejected: number;
}

export interface WorkerStatus {
  id: string;
  steps: string[];
  details: unknown;
}

export interface Status {
  steps: StepStatus[];
  workers: WorkerStatus[];
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** The workers hold the list of pinned queues and report it. With no worker, the list waits in its queue. */
async function findPinned(broker: Broker, reports: Report[]): Promise<PinnedQueue[]> {
  const pinned = reports.flatMap((report) => report.pinned);
  if (reports.length > 0) return pinned;
  await broker.ask(({ inspector }) =>
    inspector.browse(broker.names.pins, ({ content }) => {
      pinned.push(JSON.parse(content.toString()) as PinnedQueue);
      return false;
    }),
  );
  return pinned;
}

async function readStep(
  broker: Broker,
  step: StepShape,
  reports: Report[],
  pinned: PinnedQueue[],
): Promise<StepStatus> {
  const { names } = broker;
  const { name } = step;
  const count = (queues: Iterable<string>): Promise<number> =>
    broker.ask(async ({ inspector }) => {
      const counts = await Promise.all([...queues].map((queue) => inspector.count(queue)));
      return sum(counts.map(({ messageCount }) => messageCount));
    });
  const reported = (field: keyof Report['steps'][string]): number =>
    sum(reports.map((report) => report.steps[name]?.[field] ?? 0));
  const pinnedQueues = pinned
    .filter((queue) => queue.step === name)
    .map(({ workerId }) => names.pinned(name, workerId));
  const delayed = reported('delayed') + (await count(delayQueues(names, step)));
  return {
    name,
    waiting: delayed + (await count(new Set([...workQueues(names, step), ...pinnedQueues]))),
    delayed,
    running: reported('running'),
    consumers: reported('consumers'),
    failed: await count([names.failed(name)]),
    rejected: await count([names.rejected(name)]),
  };
}

export async function readStatus(broker: Broker, presence: Presence): Promise<Status> {
  await broker.ask((session) => session.declareAll(broker.layout.steps));
  const reports = await presence.rollCall();
  const pinned = await findPinned(broker, reports);
  return {
    steps: await Promise.all(broker.layout.steps.map((step) => readStep(broker, step, reports, pinned))),
    workers: reports
      .map(({ id, steps, details }) => ({ id, steps: Object.keys(steps), details }))
      .toSorted((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true })),
  };
}
