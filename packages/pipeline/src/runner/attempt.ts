import type { Envelope } from '../broker/envelope.ts';
import { DeadlineError } from '../errors.ts';
import type { StepContext } from '../step-options.ts';
import type { Step } from '../step.ts';
import { waitAtMost } from '../time.ts';

/** How long an aborted handler has to clean up before its message moves on without it. */
export const WIND_DOWN_MS = 3000;

export const SKIPPED = Symbol('skipped');

async function call(step: Step, message: unknown, context: StepContext): Promise<unknown> {
  return step.skip && (await step.skip(message)) ? SKIPPED : step.handler(message, context);
}

/** Runs the handler once, under its deadline. After an abort its result no longer counts, even if it returns one. */
export async function attempt(step: Step, message: unknown, envelope: Envelope, lost: AbortSignal): Promise<unknown> {
  lost.throwIfAborted();
  const controller = new AbortController();
  const aborted = Promise.withResolvers<never>();
  let reason: Error | undefined;
  const abort = (error: Error): void => {
    aborted.reject((reason ??= error));
    controller.abort(reason);
  };
  const onLost = (): void => abort(lost.reason as Error);
  const onDeadline = (): void =>
    abort(new DeadlineError(`Step "${step.name}" ran past its deadline of ${step.deadlineMs} ms.`));
  lost.addEventListener('abort', onLost);
  const timer = setTimeout(onDeadline, step.deadlineMs);
  const work = call(step, message, {
    // A getter, because Node builds the signal on first use and many handlers never ask.
    get signal() {
      return controller.signal;
    },
    attempt: (envelope.attempts ?? 0) + 1,
    messageId: envelope.id,
    replayed: envelope.replayed ?? false,
    headers: envelope.headers,
    correlationId: envelope.correlationId,
  });
  try {
    return await Promise.race([aborted.promise, work]);
  } finally {
    clearTimeout(timer);
    lost.removeEventListener('abort', onLost);
    if (reason) await waitAtMost(WIND_DOWN_MS, work);
  }
}
