import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startTcpProxy } from '@reelpipe/testkit';
import amqp from 'amqplib';
import { expect, inject, onTestFinished } from 'vitest';
import { z } from 'zod';

export const url = inject('url');
export const item = z.object({ n: z.number() });
export const uniqueName = () => `test-${randomUUID().slice(0, 8)}`;
export const items = (count) => Array.from({ length: count }, (_, n) => ({ n }));
export const sorted = (numbers) => numbers.toSorted((a, b) => a - b);
export const pass = () => undefined;
export const untilAborted = (_, { signal }) => once(signal, 'abort');

export function fail(error) {
  throw error;
}

export async function run(definition, options = {}) {
  const runner = await definition.run({ url, workerId: uniqueName(), graceMs: 0, timeoutMs: 60_000, ...options });
  onTestFinished(() => runner.stop());
  return runner;
}

export function clientOf(definition, options = {}) {
  const client = definition.connect({ url, timeoutMs: 60_000, ...options });
  onTestFinished(() => client.close());
  return client;
}

/** A list that fills with the events of one kind. */
export function record(emitter, name) {
  const events = [];
  emitter.on(name, (event) => events.push(event));
  return events;
}

export const untilLength = (list, length) => expect.poll(() => list.length).toBeGreaterThanOrEqual(length);

export const stepStatus = async (client, step) => (await client.status()).steps.find(({ name }) => name === step);

export const untilStep = (client, step, counts) => expect.poll(() => stepStatus(client, step)).toMatchObject(counts);

/** Holds each handler that calls `wait` until `open`. */
export function gate() {
  const { promise, resolve } = Promise.withResolvers();
  onTestFinished(() => resolve());
  return { wait: () => promise, open: () => resolve() };
}

/** Plain amqplib, to look at the broker without the library. */
export async function rawChannel(to = url) {
  const connection = await amqp.connect(to);
  connection.on('error', pass);
  onTestFinished(() => connection.close().catch(pass));
  return (await connection.createConfirmChannel()).on('error', pass);
}

export async function queueExists(queue) {
  const connection = await amqp.connect(url);
  const channel = (await connection.createChannel()).on('error', pass);
  const exists = await channel.checkQueue(queue).then(Boolean, () => false);
  await connection.close();
  return exists;
}

/** RabbitMQ saves a new queue's name about half a second late, and a kill before that loses the queue's messages. */
export const saveQueueNames = (servers) => servers.rabbitmqctl('eval', 'dets:sync(ra_directory_reverse).');

export async function proxyTo(to = url) {
  const proxy = await startTcpProxy(Number(new URL(to).port));
  onTestFinished(() => proxy.close());
  return { ...proxy, url: proxy.reroute(to) };
}

/** A worker in a process of its own, from a file in this folder. `ready` resolves once it runs. */
export function startWorker(file, settings) {
  const child = fork(new URL(file, import.meta.url), [JSON.stringify({ url, ...settings })], { execArgv: [] });
  const exited = once(child, 'exit');
  const end = (signal) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(() => end('SIGKILL'));
  return { ready: once(child, 'message'), exited, kill: () => end('SIGKILL'), stop: () => end('SIGTERM') };
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pipeline-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
