import { join } from 'node:path';
import { startServers } from '@reelpipe/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { clientOf, saveQueueNames, startWorker, tempFolder, uniqueName, untilStep } from '../support/index.ts';
import { BROKER, violations } from '../support/order-violations.ts';
import { orderedPipeline } from '../support/ordered-worker.ts';
import { note, readJournal } from '../support/serve.ts';

const MESSAGES = 10_000;
const KEYS = 100;
const LANES = 12;
const FAULTS = ['kill', 'leave', 'kill', 'broker', 'kill', 'leave', 'kill', 'kill', 'broker', 'kill'];

test('10,000 messages on 100 keys stay in order while workers and the broker die', { timeout: 600_000 }, async () => {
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
  const all = Array.from({ length: MESSAGES }, (_, n) => ({ key: n % KEYS, sequence: Math.floor(n / KEYS) }));

  await Promise.all(workers.map(({ ready }) => ready));
  await saveQueueNames(servers);

  // Messages are published a share at a time, so that each fault strikes while the lanes are busy.
  const share = Math.ceil(MESSAGES / FAULTS.length);
  for (const [index, fault] of FAULTS.entries()) {
    await Promise.all(workers.map(({ ready }) => ready));
    await client.publish(all.slice(index * share, (index + 1) * share));
    await expect.poll(distinct).toBeGreaterThan(index * share + share / 10);
    await inflict[fault]();
  }
  await expect.poll(distinct).toBe(MESSAGES);
  await untilStep(client, 'apply', { waiting: 0, running: 0, failed: 0 });

  expect(violations(readJournal(journal))).toEqual([]);
  expect(finished().length - MESSAGES).toBeLessThanOrEqual(LANES * FAULTS.filter((fault) => fault !== 'leave').length);
  expect(new Set(finished().map(({ workerId }) => workerId)).size).toBeGreaterThan(3);
});
