import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServers } from '@reelpipe/testkit';

/** One broker for every test that does not break it. Each test has a pipeline name of its own. */
export default async function (project) {
  const servers = await startServers(['rabbitmq']);
  project.provide('url', servers.env.REELPIPE_AMQP_URL);
  // Tests start many worker processes, which would each strip the same types.
  const compileCache = await mkdtemp(join(tmpdir(), 'pipeline-test-'));
  project.provide('compileCache', compileCache);
  return () => Promise.all([servers.stop(), rm(compileCache, { recursive: true })]);
}
