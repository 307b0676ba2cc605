import { startStack } from '@reelpipe/testkit';

/** One stack, for every test that leaves it running. */
export default async function setup(project) {
  const stack = await startStack({ env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1' } });
  const { origin, home, env } = stack;
  project.provide('stack', { origin, home, env });
  return () => stack.stop();
}
