import { startServers } from '@reelpipe/testkit';

/** One broker for every test that does not break it. Each test has a pipeline name of its own. */
export default async function (project) {
  const servers = await startServers(['rabbitmq']);
  project.provide('url', servers.env.REELPIPE_AMQP_URL);
  return () => servers.stop();
}
