import { pack, type Envelope } from '../broker/envelope.ts';
import { toQueue, type Shipment } from '../broker/publisher.ts';
import { recordError, reviveError } from '../error-record.ts';
import { CrashLimitError, toError } from '../errors.ts';
import type { Step } from '../step.ts';
import { unlessAborted, within } from '../time.ts';
import type { Job } from './admission.ts';
import { attempt, SKIPPED } from './attempt.ts';
import { judge } from './failure-policy.ts';
import type { Host } from './host.ts';

/** The envelope of a message that must wait until its `dueAt`, or nothing when the step is done with it. */
type Outcome = Promise<Envelope | undefined>;

const HOOK_TIMEOUT_MS = 60_000;
const SUSPECT_DELAY_MS = 1000;
const MIN_REPORT_DELAY_MS = 1000;
const MAX_REPORT_DELAY_MS = 30_000;

/** Takes one message one move further. Rejects only when the signal aborts: the message is then still the broker's. */
export class Move {
  readonly #host: Host;
  readonly #step: Step;
  readonly #job: Job;
  readonly #signal: AbortSignal;
  #attempt: number;
  #durationMs = 0;

  constructor(host: Host, step: Step, job: Job, signal: AbortSignal) {
    this.#host = host;
    this.#step = step;
    this.#job = job;
    this.#signal = signal;
    this.#attempt = job.envelope.attempts ?? 0;
  }

  async make(): Outcome {
    const { envelope } = this.#job;
    const { dueAt = 0, failure, crashes = 0 } = envelope;
    const { crashLimit, order } = this.#step;
    const { suspects } = this.#host;
    if (dueAt > Date.now()) return envelope;
    if (failure) return this.#fail(reviveError(failure.error), failure);
    if (crashes >= crashLimit) {
      return this.#fail(new CrashLimitError(`The message lost its worker ${crashes} times in a row.`));
    }
    if (crashes < crashLimit / 2) return this.#run();
    // A lane cannot step aside without breaking its order.
    if (order) return suspects.runLate(() => this.#run(), this.#signal);
    if (suspects.isBusy) return { ...envelope, dueAt: Date.now() + SUSPECT_DELAY_MS };
    return suspects.runAlone(() => this.#run(), this.#signal);
  }

  async #run(): Outcome {
    const { router, broker } = this.#host;
    const { envelope, message } = this.#job;
    const startedAt = performance.now();
    this.#attempt++;
    let isSkipped: boolean;
    let shipments: Shipment[];
    try {
      const result = await attempt(this.#step, message, envelope, this.#signal);
      isSkipped = result === SKIPPED;
      shipments = await router.onward(this.#step, envelope, isSkipped ? undefined : result);
    } catch (error) {
      this.#signal.throwIfAborted();
      this.#durationMs = performance.now() - startedAt;
      return this.#recover(toError(error));
    }
    this.#durationMs = performance.now() - startedAt;
    await router.send(shipments, this.#signal);
    broker.events.emit(isSkipped ? 'skipped' : 'completed', this.#event());
    return undefined;
  }

  async #recover(error: Error): Outcome {
    const { events } = this.#host.broker;
    const { envelope, message } = this.#job;
    const verdict = judge(this.#step, error, this.#attempt);
    if (!('delayMs' in verdict)) return verdict.action === 'fail' ? this.#fail(error) : this.#carryOn(error);
    const dueAt = Date.now() + verdict.delayMs;
    const retryAt = new Date(dueAt);
    if (verdict.action === 'postpone') {
      events.emit('postponed', { ...this.#event(), error, retryAt });
      return { ...envelope, crashes: 0, dueAt };
    }
    await this.#callHook(() => this.#step.onRetry?.(message, error, { attempt: this.#attempt, retryAt }));
    events.emit('retrying', { ...this.#event(), error, retryAt });
    return { ...envelope, crashes: 0, dueAt, attempts: this.#attempt };
  }

  async #carryOn(error: Error): Outcome {
    const { router, broker } = this.#host;
    const shipments = await router.onward(this.#step, this.#job.envelope, undefined).catch(toError);
    if (shipments instanceof Error) return this.#fail(shipments);
    await router.send(shipments, this.#signal);
    broker.events.emit('failed', { ...this.#event(), error, continued: true });
    return undefined;
  }

  async #fail(error: Error, failure = { error: recordError(error), at: Date.now() }): Outcome {
    const { broker } = this.#host;
    const { name, onFailed, crashLimit } = this.#step;
    const { envelope, message } = this.#job;
    const failed = { ...envelope, failure, attempts: this.#attempt, dueAt: undefined };
    // Far past the limit it is the hook itself that crashes the process.
    const isHookSafe = (envelope.crashes ?? 0) <= 2 * crashLimit;
    if (isHookSafe && !(await this.#callHook(() => onFailed?.(message, error)))) {
      const delayMs = Math.min(Math.max(Date.now() - failure.at, MIN_REPORT_DELAY_MS), MAX_REPORT_DELAY_MS);
      return { ...failed, dueAt: Date.now() + delayMs };
    }
    await broker.deliver([{ ...toQueue(broker.names.failed(name)), ...pack(failed) }], this.#signal);
    broker.events.emit('failed', { ...this.#event(), error, continued: false });
    return undefined;
  }

  /** Resolves to whether the hook succeeded. */
  async #callHook(hook: () => unknown): Promise<boolean> {
    const late = (): Error => new Error(`A hook of step "${this.#step.name}" took over ${HOOK_TIMEOUT_MS} ms.`);
    try {
      await within(HOOK_TIMEOUT_MS, unlessAborted(Promise.resolve(hook()), this.#signal), late);
      return true;
    } catch (error) {
      this.#signal.throwIfAborted();
      this.#host.broker.events.warn(error);
      return false;
    }
  }

  #event() {
    const { envelope, message } = this.#job;
    return {
      step: this.#step.name,
      messageId: envelope.id,
      message,
      attempt: this.#attempt,
      durationMs: this.#durationMs,
    };
  }
}
