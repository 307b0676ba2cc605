import { startServers } from '@reelpipe/testkit';

export default async function setup(project) {
  const servers = await startServers(['minio']);
  project.provide('s3', servers.env);
  return servers.stop;
}
