import { startSite, startStack } from '@reelpipe/testkit';

/** It has a password, which the commands must find by themselves. */
export default async function setup(project) {
  const password = 'sésame ouvre-toi';
  const site = await startSite();
  const stack = await startStack({ env: { REELPIPE_ALLOW_HOSTS: '127.0.0.1', REELPIPE_PASSWORD: password } });
  const { origin, home, env } = stack;
  project.provide('shared', { origin, home, env, password, site: site.origin });
  return () => Promise.all([stack.stop(), site.close()]);
}
