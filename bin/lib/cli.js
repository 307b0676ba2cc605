import { join } from 'node:path';
import { run } from './run.js';

/**
 * Runs apps/cli on the pinned Node, in the user's own working folder.
 * @param {import('./prepare.js').Workplace} place
 * @param {string[]} args
 */
export function runCli({ cwd, env }, args) {
  const preload = `--import=${new URL('die-with-parent.js', import.meta.url).href}`;
  return run('node', [preload, join(cwd, 'apps/cli/dist/main.js'), ...args], { env });
}
