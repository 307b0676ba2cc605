import { startServers } from '@reelpipe/testkit';

export default async function setup({ provide }) {
  const servers = await startServers();
  provide('servers', servers.env);
  return () => servers.stop();
}
