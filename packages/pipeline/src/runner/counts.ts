import type { Client } from '../client/client.ts';

/** What one process is doing at a step, and what it has done there since it started. */
export interface StepCounts {
  running: number;
  consumers: number;
  completed: number;
  skipped: number;
  retried: number;
  postponed: number;
  failed: number;
  rejected: number;
}

export type Totals = Omit<StepCounts, 'running' | 'consumers'>;

const TOTAL_OF_EVENT = [
  ['completed', 'completed'],
  ['skipped', 'skipped'],
  ['retrying', 'retried'],
  ['postponed', 'postponed'],
  ['failed', 'failed'],
  ['rejected', 'rejected'],
] as const;

/** Counts a runner's events, and returns the way to read a step's totals. */
export function keepTotals(runner: Pick<Client<unknown>, 'on'>): (step: string) => Totals {
  const byStep = new Map<string, Totals>();
  const totalsOf = (step: string): Totals => {
    const totals = byStep.get(step) ?? { completed: 0, skipped: 0, retried: 0, postponed: 0, failed: 0, rejected: 0 };
    byStep.set(step, totals);
    return totals;
  };
  for (const [event, total] of TOTAL_OF_EVENT) runner.on(event, ({ step }) => totalsOf(step)[total]++);
  return totalsOf;
}
