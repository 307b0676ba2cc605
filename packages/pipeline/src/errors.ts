import { inspect } from 'node:util';

/** Thrown by a handler: no retry can help, so the message fails now. */
export class PermanentError extends Error {
  override name = 'PermanentError';
}

abstract class DelayRequest extends Error {
  readonly delayMs: number;

  constructor(message: string, { delayMs, ...options }: ErrorOptions & { delayMs: number }) {
    super(message, options);
    if (!Number.isFinite(delayMs)) throw new RangeError(`delayMs must be a finite number, not ${delayMs}.`, options);
    this.delayMs = Math.max(0, delayMs);
  }
}

/** Thrown by a handler: this attempt failed, and the next should start after `delayMs`. */
export class RetryLater extends DelayRequest {
  override name = 'RetryLater';
}

/** Thrown by a handler: the message cannot run yet. It waits for `delayMs` and spends no attempt. */
export class Postpone extends DelayRequest {
  override name = 'Postpone';
}

/** A handler ran past its step's `deadlineMs`. */
export class DeadlineError extends PermanentError {
  override name = 'DeadlineError';
}

/** A message lost its worker `crashLimit` times in a row. */
export class CrashLimitError extends PermanentError {
  override name = 'CrashLimitError';
}

/** A message does not fit its schema, or cannot be sent as it is. */
export class InvalidMessageError extends PermanentError {
  override name = 'InvalidMessageError';
}

/** The broker's queues or plugins do not fit this pipeline. Trying again cannot help. */
export class LayoutError extends Error {
  override name = 'LayoutError';
}

/** The broker is down, silent or blocked by an alarm. */
export class BrokerUnavailableError extends Error {
  override name = 'BrokerUnavailableError';
  /** True when messages had already left this process, so that the broker may hold some of them. */
  readonly maybeDelivered: boolean;

  constructor(
    message: string,
    { maybeDelivered = false, ...options }: ErrorOptions & { maybeDelivered?: boolean } = {},
  ) {
    super(message, options);
    this.maybeDelivered = maybeDelivered;
  }
}

export function toError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  return new Error(typeof thrown === 'string' ? thrown : inspect(thrown), { cause: thrown });
}
