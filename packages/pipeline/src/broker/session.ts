import type { Channel, ChannelModel } from 'amqplib';
import type { StepShape } from '../layout.ts';
import { Inspector } from './inspector.ts';
import { withChannel } from './link.ts';
import type { Names } from './names.ts';
import { declareShared, declareStep, explainRefusal } from './topology.ts';

/** One connection's view of the broker. The next connection starts afresh, since the broker may have lost its data. */
export class Session {
  readonly connection: ChannelModel;
  readonly inspector: Inspector;
  readonly #names: Names;
  readonly #declared = new Map<string, Promise<void>>();

  constructor(connection: ChannelModel, names: Names) {
    this.connection = connection;
    this.inspector = new Inspector(connection);
    this.#names = names;
  }

  declareStep(step: StepShape): Promise<void> {
    return this.declareOnce(this.#names.step(step.name), (channel) => declareStep(channel, this.#names, step));
  }

  async declareAll(steps: readonly StepShape[]): Promise<void> {
    const shared = this.declareOnce(this.#names.workers, (channel) => declareShared(channel, this.#names));
    await Promise.all([shared, ...steps.map((step) => this.declareStep(step))]);
  }

  declareOnce(key: string, declare: (channel: Channel) => Promise<void>): Promise<void> {
    const declared =
      this.#declared.get(key) ??
      withChannel(this.connection, declare).catch((error: unknown) => {
        this.#declared.delete(key);
        throw explainRefusal(error);
      });
    this.#declared.set(key, declared);
    return declared;
  }

  /** For when something that was declared turns out to be missing. */
  forget(): void {
    this.#declared.clear();
  }
}
