import { PermanentError, Postpone, RetryLater } from '../errors.ts';
import type { Step } from '../step.ts';

export type Verdict = { action: 'postpone' | 'retry'; delayMs: number } | { action: 'continue' | 'fail' };

/** On a step without `retry`, a handler that asks for another try still gets a few. */
const ASKED_FOR_ATTEMPTS = 5;
/** Keeps a message that always fails from spinning. */
const REQUEUE_DELAY_MS = 250;

/** Doubles with each attempt. Jitter takes off up to a quarter, so that failures which came together spread out. */
function backOff({ delayMs, maxDelayMs }: NonNullable<Step['retry']>, attempt: number): number {
  return Math.round(Math.min(delayMs * 2 ** Math.min(attempt - 1, 50), maxDelayMs) * (1 - Math.random() / 4));
}

export function judge({ retry, onError }: Pick<Step, 'retry' | 'onError'>, error: Error, attempt: number): Verdict {
  if (error instanceof Postpone) return { action: 'postpone', delayMs: error.delayMs };
  if (!(error instanceof PermanentError)) {
    const asked = error instanceof RetryLater ? error.delayMs : undefined;
    const attempts = retry?.attempts ?? (asked === undefined ? 1 : ASKED_FOR_ATTEMPTS);
    if (attempt < attempts || onError === 'requeue') {
      return { action: 'retry', delayMs: asked ?? (retry ? backOff(retry, attempt) : REQUEUE_DELAY_MS) };
    }
  }
  return { action: onError === 'continue' ? 'continue' : 'fail' };
}
