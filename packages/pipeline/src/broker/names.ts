/** Every name in the broker. Pipeline and step names hold no dot, so no two of these can collide. */
export class Names {
  readonly #pipeline: string;

  constructor(pipeline: string) {
    this.#pipeline = pipeline;
  }

  /** The exchange that a step's messages enter by and, unless it has lanes, its queue. */
  step = (step: string): string => `${this.#pipeline}.${step}`;
  layout = (step: string): string => `${this.step(step)}.layout`;
  lanes = (step: string): string => `${this.step(step)}.lanes`;
  lane = (step: string, index: number): string => `${this.step(step)}.lane.${String(index).padStart(3, '0')}`;
  delay = (step: string, ms: number): string => `${this.step(step)}.delay.${ms}`;
  failed = (step: string): string => `${this.step(step)}.failed`;
  rejected = (step: string): string => `${this.step(step)}.rejected`;
  tap = (step: string): string => `${this.step(step)}.tap`;
  pinned = (step: string, workerId: string): string => `${this.step(step)}.worker.${workerId}`;

  /** The exchange that routes to pinned queues, and the queue that lists them. */
  get pins(): string {
    return `${this.#pipeline}:pins`;
  }

  /** The exchange that carries heartbeats, and the queue whose consumers are the connected workers. */
  get workers(): string {
    return `${this.#pipeline}:workers`;
  }
}
