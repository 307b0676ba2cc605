import { BrokerUnavailableError, LayoutError } from '../errors.ts';
import { Events } from '../events.ts';
import { checkWhole, type Layout } from '../layout.ts';
import { ignore, pause, sharedController, unlessAborted, within } from '../time.ts';
import { brokerUrl, Link } from './link.ts';
import { Names } from './names.ts';
import { Publisher, UnroutableError, type Shipment } from './publisher.ts';
import { Session } from './session.ts';

export interface BrokerOptions {
  url: string;
  /** How long a publish or a question waits for a broker that does not answer. Default 5000. */
  timeoutMs?: number;
}

const PROBE_INTERVAL_MS = 2000;
const RESEND_DELAY_MS = 250;

/** A pipeline's two connections: one that publishes, and one for everything else. */
export class Broker {
  readonly layout: Layout;
  readonly names: Names;
  readonly events = new Events();
  readonly publisher: Publisher;
  readonly timeoutMs: number;
  readonly #link: Link;
  readonly #declare: (session: Session) => Promise<void>;
  readonly #closed = sharedController();
  #session: Session | undefined;
  #lastRepair = Promise.resolve();
  #nextRepair: Promise<void> | undefined;
  #silence: Error | undefined;
  #announced: string | undefined;
  /** Aborts when the broker is found to be unavailable, and is replaced when it is back. */
  #available = sharedController();

  /** `declare` runs on each new connection. By default it declares only what publishing needs. */
  constructor(layout: Layout, options: BrokerOptions, declare?: (session: Session) => Promise<void>) {
    const [first] = layout.steps;
    if (!first) throw new TypeError(`Pipeline "${layout.name}" has no steps.`);
    const url = brokerUrl(options.url);
    const onChange = (): void => this.#announce();
    this.layout = layout;
    this.names = new Names(layout.name);
    this.timeoutMs = checkWhole('timeoutMs', options.timeoutMs ?? 5000, 1);
    this.#declare = declare ?? ((session) => session.declareStep(first));
    this.publisher = new Publisher(url, `${layout.name} publisher`, onChange);
    this.#link = new Link({
      url,
      name: `${layout.name} consumer`,
      onChange,
      prepare: (connection) => this.#declare((this.#session = new Session(connection, this.names))),
    });
    void this.#keepProbing();
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  get connected(): boolean {
    return Boolean(this.#link.connection && this.publisher.link.connection) && !this.#available.signal.aborted;
  }

  /** Waits for as long as it takes. */
  async session(signal: AbortSignal): Promise<Session> {
    await this.#link.ready(signal);
    return this.#session as Session;
  }

  /** Asks the broker something, in bounded time. Works during an alarm. */
  async ask<T>(question: (session: Session) => Promise<T>): Promise<T> {
    await this.inTime(this.#link.tried());
    this.closed.throwIfAborted();
    if (this.#link.failure) throw unavailable(this.#link.failure);
    return this.inTime(question(this.#session as Session));
  }

  /** Resolves once the broker has shown, just now, that it takes messages. Rejects at once if it is known not to. */
  async checkAvailable(): Promise<void> {
    const { signal } = this.#available;
    signal.throwIfAborted();
    const probe = Promise.all([this.#link.ready(signal), this.publisher.link.ready(signal)]).then(() =>
      this.publisher.probe(),
    );
    await this.inTime(unlessAborted(probe, signal));
  }

  inTime<T>(work: Promise<T>): Promise<T> {
    return within(this.timeoutMs, work, () => unavailable(new Error(`no answer within ${this.timeoutMs} ms`)));
  }

  /**
   * Keeps trying until the messages are safe or the signal aborts, so that an outage does not cost a finished result.
   * Each try sends them all, which keeps their order.
   */
  async deliver(shipments: readonly Shipment[], signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      try {
        await unlessAborted(Promise.all(shipments.map((shipment) => this.publisher.send(shipment))), signal);
        return;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof UnroutableError || this.connected) this.events.warn(error);
        await pause(RESEND_DELAY_MS, signal);
        await this.publisher.link.ready(signal);
        await unlessAborted(this.repair(), signal);
      }
    }
  }

  /**
   * Declares everything again, in case a queue or exchange was deleted under a live connection. A repair under way may
   * have passed that queue before it went, so callers share the one after it.
   */
  repair(): Promise<void> {
    this.#nextRepair ??= this.#lastRepair.then(async () => {
      this.#nextRepair = undefined;
      if (!this.#link.connection || !this.#session) return;
      this.#session.forget();
      await this.#declare(this.#session).catch(this.events.warn);
    });
    return (this.#lastRepair = this.#nextRepair);
  }

  async close(): Promise<void> {
    const reason = new BrokerUnavailableError('This client is closed.');
    this.#closed.abort(reason);
    this.#available.abort(reason);
    await Promise.all([this.#link.close(), this.publisher.link.close()]);
  }

  /** Finds an alarm or a silent connection while nothing else is being published. */
  async #keepProbing(): Promise<void> {
    while (!this.closed.aborted) {
      await pause(PROBE_INTERVAL_MS, this.closed);
      const timer = setTimeout(() => this.#setSilence(new Error('it has stopped answering')), this.timeoutMs);
      await unlessAborted(this.publisher.probe(), this.closed).catch(ignore);
      clearTimeout(timer);
      this.#setSilence(undefined);
    }
  }

  #setSilence(silence: Error | undefined): void {
    this.#silence = silence;
    this.#announce();
  }

  #announce(): void {
    if (this.closed.aborted) return;
    const cause = this.#link.failure ?? this.publisher.link.failure ?? this.publisher.alarm ?? this.#silence;
    if (cause) {
      const error = unavailable(cause);
      if (this.#announced === error.message) return;
      this.#announced = error.message;
      this.#available.abort(error);
      this.#available = sharedController();
      this.#available.abort(error);
      this.events.emit('disconnected', { error });
    } else if (this.#link.connection && this.publisher.link.connection && this.#announced !== 'connected') {
      this.#announced = 'connected';
      if (this.#available.signal.aborted) this.#available = sharedController();
      this.events.emit('connected');
    }
  }
}

export function unavailable(cause: Error, maybeDelivered = false): Error {
  if (cause instanceof LayoutError) return cause;
  // A refused connection to a name with several addresses is an AggregateError, whose own message is empty.
  const reason = cause.message || String((cause as { code?: string }).code);
  const message = cause instanceof BrokerUnavailableError ? reason : `The broker is unavailable: ${reason}`;
  return new BrokerUnavailableError(message, { cause, maybeDelivered });
}
