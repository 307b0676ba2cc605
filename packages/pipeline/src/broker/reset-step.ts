import { connect } from 'amqplib';
import { LayoutError } from '../errors.ts';
import { checkName, MAX_LANES } from '../layout.ts';
import { ignore, pause } from '../time.ts';
import { DELAY_RUNGS_MS } from './delay.ts';
import { Inspector, type QueueCounts } from './inspector.ts';
import { brokerUrl, withChannel } from './link.ts';
import { Names } from './names.ts';

const LEAVE_WAIT_MS = 5000;
const LEAVE_POLL_MS = 100;

type QueueInUse = QueueCounts & { queue: string };

async function firstInUse(inspector: Inspector, queues: string[]): Promise<QueueInUse | undefined> {
  for (const queue of queues) {
    const counts = await inspector.count(queue);
    if (counts.messageCount + counts.consumerCount > 0) return { queue, ...counts };
  }
  return undefined;
}

/** A quorum queue counts a stopped worker's consumer until it has written to disk that it left. */
async function stillInUse(inspector: Inspector, queues: string[]): Promise<QueueInUse | undefined> {
  const deadline = performance.now() + LEAVE_WAIT_MS;
  for (;;) {
    const used = await firstInUse(inspector, queues);
    if (!used || used.messageCount > 0 || performance.now() > deadline) return used;
    await pause(LEAVE_POLL_MS);
  }
}

/**
 * Removes an idle step's queues, so that it can be declared with other lanes, another key or another queue type.
 * Refuses while the step has messages or consumers. Its failed, rejected and tapped messages stay.
 */
export async function resetStep({ url, name, step }: { url: string; name: string; step: string }): Promise<void> {
  checkName('pipeline name', name);
  checkName('step name', step);
  const names = new Names(name);
  const connection = (await connect(brokerUrl(url), { noDelay: true })).on('error', ignore);
  try {
    const inspector = new Inspector(connection);
    const lanes: string[] = [];
    while (lanes.length < MAX_LANES && (await inspector.count(names.lane(step, lanes.length))).exists) {
      lanes.push(names.lane(step, lanes.length));
    }
    // Messages move from the delay queues to the step's queue, so counting in this order misses none.
    const queues = [...DELAY_RUNGS_MS.map((ms) => names.delay(step, ms)), names.step(step), ...lanes.toReversed()];
    const used = await stillInUse(inspector, queues);
    if (used) {
      const { queue, messageCount, consumerCount } = used;
      throw new LayoutError(
        `Step "${step}" is in use: ${queue} has ${messageCount} messages and ${consumerCount} consumers. ` +
          'Stop the publishers, let the step run empty, then stop the workers.',
      );
    }
    await withChannel(connection, async (channel) => {
      await channel.deleteExchange(names.step(step));
      await channel.deleteExchange(names.lanes(step));
      for (const queue of queues) await channel.deleteQueue(queue);
      await channel.deleteExchange(names.layout(step));
    });
  } finally {
    await connection.close().catch(ignore);
  }
}
