import type { QueueOptions } from './layout.ts';
import type { End, SendTo } from './outcomes.ts';

export interface StepContext {
  /** Aborts at the deadline, when the channel is lost, and when a stop's grace period ends. */
  signal: AbortSignal;
  /** Counts from 1. */
  attempt: number;
  /** The same on every delivery of this message. */
  messageId: string;
  /** True when the message was replayed into this step, from an error queue for instance. */
  replayed: boolean;
  /** As given to `publish`. Both travel with the message through every step. */
  headers: Readonly<Record<string, unknown>>;
  correlationId: string | undefined;
}

/** A handler may return nothing only where its own message also fits the next step. */
export type StepResult<Next, Current = Next> =
  | Next
  | readonly Next[]
  | End
  | SendTo
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a handler with no return statement
  | ([Current] extends [Next] ? void : never);

export type Handler<Message, Next = Message, Current = Message> = (
  message: Message,
  context: StepContext,
) => StepResult<Next, Current> | Promise<StepResult<Next, Current>>;

/** A fixed number of consumers, or the bounds of an elastic one. The defaults are 1, 10, 1000 and 1. */
export type Scale = number | { min?: number; max?: number; intervalMs?: number; messagesPerConsumer?: number };

export interface Retry {
  /** Tries in all, the first included. */
  attempts: number;
  /** The first wait, which doubles after each attempt. Default 1000. */
  delayMs?: number;
  /** Default 60,000, or `delayMs` if that is longer. */
  maxDelayMs?: number;
}

/** `PassesOn` says whether the step's own message fits the next step, which skipping and continuing need. */
export interface StepOptions<
  Message,
  Earlier extends string = string,
  PassesOn extends boolean = true,
> extends QueueOptions<Message> {
  scale?: Scale;
  retry?: Retry;
  /** What follows the last attempt: the error queue (the default), another round, or the next step. */
  onError?: 'fail' | 'requeue' | (PassesOn extends true ? 'continue' : never);
  /** How long one attempt may run. Default 24 hours. */
  deadlineMs?: number;
  /** How many times in a row a message may lose its worker before it fails. Default 20. */
  crashLimit?: number;
  /** A message for which this is true goes to the next step without running the handler. */
  skip?: PassesOn extends true ? (message: Message) => boolean | Promise<boolean> : never;
  /** Runs this step on the worker that ran the named earlier one. */
  sameWorkerAs?: Earlier;
  /** Whether a message whose worker is gone restarts at `sameWorkerAs` (the default) or is dropped. */
  whenWorkerGone?: 'restart' | 'drop';
  /** Awaited before a retry is scheduled. `attempt` is the one that failed. If it throws, the retry still happens. */
  onRetry?: (message: Message, error: Error, retry: { attempt: number; retryAt: Date }) => unknown;
  /** Awaited before a message goes to the error queue. If it throws, it is called again later. */
  onFailed?: (message: Message, error: Error) => unknown;
}
