import { workQueues } from '../broker/topology.ts';
import type { Presence } from '../client/presence.ts';
import type { Step } from '../step.ts';
import { sharedController } from '../time.ts';
import type { Host, StepConsumer } from './host.ts';
import { Lane } from './lane.ts';
import { Slots } from './slots.ts';

/** Deals the lanes out, heaviest first, each to the worker with the least so far. Every worker gets the same answer. */
function dealLanes(weights: readonly number[], workerIds: readonly string[]): string[] {
  const workers = workerIds.toSorted().map((id) => ({ id, load: 0 }));
  const owners: string[] = [];
  for (const [lane, weight] of [...weights.entries()].toSorted(([, a], [, b]) => b - a)) {
    const lightest = workers.reduce((least, worker) => (worker.load < least.load ? worker : least));
    lightest.load += weight;
    owners[lane] = lightest.id;
  }
  return owners;
}

/** An ordered step. Each worker stands by on every lane, so a dead worker's lanes are taken over at once. */
export class Lanes implements StepConsumer {
  readonly #lanes: Lane[];
  readonly #slots: Slots;
  readonly #draining = sharedController();

  constructor(host: Host, step: Step, limit: number, presence: Presence) {
    const deal = (): boolean[] => {
      const peers = presence.recent().filter(({ steps, isStopping }) => step.name in steps && !isStopping);
      const workerIds = new Set([host.workerId, ...peers.map(({ id }) => id)]);
      return dealLanes(step.order?.weights ?? [], [...workerIds]).map((owner) => owner === host.workerId);
    };
    const first = deal();
    this.#slots = new Slots(limit);
    const shared = { slots: this.#slots, draining: this.#draining.signal };
    this.#lanes = workQueues(host.broker.names, step).map(
      (queue, index) => new Lane(host, step, { ...shared, queue, isPreferred: first[index] ?? false }),
    );
    presence.onNotice(() => {
      const own = deal();
      for (const [index, lane] of this.#lanes.entries()) lane.isPreferred = own[index] ?? false;
    });
  }

  get load(): StepConsumer['load'] {
    const count = (test: (lane: Lane) => boolean): number => this.#lanes.filter(test).length;
    const isOpen = !this.#draining.signal.aborted;
    return {
      running: count(({ state }) => state === 'running') - this.#slots.waiting,
      consumers: count(({ isPreferred, state }) => (isOpen && isPreferred) || state !== 'idle'),
      delayed: count(({ state }) => state === 'delayed') + this.#slots.waiting,
    };
  }

  async drain(): Promise<void> {
    this.#draining.abort();
    await Promise.all(this.#lanes.map(({ ended }) => ended));
  }
}
