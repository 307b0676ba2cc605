import { join } from 'node:path';
import { startServers } from '@reelpipe/testkit';
import { expect, onTestFinished } from 'vitest';
import { clientOf, saveQueueNames, startWorker, tempFolder, uniqueName, untilStep } from './index.ts';
import { orderedPipeline } from './ordered-worker.ts';
import { note, readJournal } from './serve.ts';

const KEYS = 100;
const LANES = 12;
const BROKER = 'the broker';

/** Each way in which the journal breaks the promise of order. */
export function violations(journal) {
  const found = [];
  const lastDone = new Map();
  const lastStart = new Map();
  const crashes = [];
  const crashedSince = ({ workerId, crashesBefore }) =>
    crashes.slice(crashesBefore).some((victim) => victim === workerId || victim === BROKER);
  let victim;
  for (const entry of journal) {
    const { type, key, sequence, workerId } = entry;
    if (type === 'killing') victim = entry.victim;
    if (type === 'killed') [victim] = [undefined, crashes.push(entry.victim)];
    if (key === undefined) continue;
    const done = lastDone.get(key) ?? { sequence: -1 };
    const mayRepeat = () => crashedSince(done) || victim === done.workerId || victim === BROKER;
    const isInOrder = sequence === done.sequence + 1 || (sequence === done.sequence && mayRepeat());
    if (!isInOrder) found.push({ problem: `follows ${done.sequence}`, ...entry });
    if (type === 'start') lastStart.set(key, workerId);
    else lastDone.set(key, { sequence, workerId, crashesBefore: crashes.length });
    if (type === 'done' && lastStart.get(key) !== workerId) found.push({ problem: 'overlaps', ...entry });
  }
  return found;
}

/** Three processes apply numbered messages while workers join, leave and are killed, and the broker is killed. */
export async function checkOrderUnderKills({ messages, faults }) {
  const servers = await startServers(['rabbitmq']);
  onTestFinished(() => servers.stop());
  const shared = { url: servers.env.REELPIPE_AMQP_URL, name: uniqueName(), journal: join(tempFolder(), 'journal') };
  const { journal, url } = shared;
  const client = clientOf(orderedPipeline(shared), { url });
  let started = 0;
  const addWorker = () => {
    const workerId = `worker-${++started}`;
    return { workerId, ...startWorker('ordered-worker.ts', { ...shared, workerId }) };
  };
  const workers = [addWorker(), addWorker(), addWorker()];
  const crash = async (victim, kill) => {
    note(journal, { type: 'killing', victim });
    await kill();
    note(journal, { type: 'killed', victim });
  };
  const inflict = {
    async kill() {
      const { workerId, kill } = workers.shift();
      await crash(workerId, kill);
      workers.push(addWorker());
    },
    async leave() {
      await workers.shift().stop();
      workers.push(addWorker());
    },
    async broker() {
      await crash(BROKER, () => servers.kill('rabbitmq'));
      await servers.start('rabbitmq');
      await expect.poll(() => client.connected).toBe(true);
    },
  };
  const finished = () => readJournal(journal).filter(({ type }) => type === 'done');
  const distinct = () => new Set(finished().map(({ key, sequence }) => sequence * KEYS + key)).size;
  const all = Array.from({ length: messages }, (_, n) => ({ key: n % KEYS, sequence: Math.floor(n / KEYS) }));

  await Promise.all(workers.map(({ ready }) => ready));
  await saveQueueNames(servers);

  // Messages are published a share at a time, so that each fault strikes while the lanes are busy.
  const share = Math.ceil(messages / faults.length);
  for (const [index, fault] of faults.entries()) {
    await Promise.all(workers.map(({ ready }) => ready));
    await client.publish(all.slice(index * share, (index + 1) * share));
    await expect.poll(distinct).toBeGreaterThan(index * share + share / 10);
    await inflict[fault]();
  }
  await expect.poll(distinct).toBe(messages);
  await untilStep(client, 'apply', { waiting: 0, running: 0, failed: 0 });

  expect(violations(readJournal(journal))).toEqual([]);
  expect(finished().length - messages).toBeLessThanOrEqual(LANES * faults.filter((fault) => fault !== 'leave').length);
  expect(new Set(finished().map(({ workerId }) => workerId)).size).toBeGreaterThan(3);
}
