// What npm's scripts run, each inside the tool environment.
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { ensureChromium } from './lib/chromium.js';
import { handoverScript, runCli } from './lib/cli.js';
import { main } from './lib/main.js';
import { prepare } from './lib/prepare.js';
import { run } from './lib/run.js';
import { ensureTools } from './lib/tools.js';
import { turbo } from './lib/turbo.js';
import { forgetBuild } from './lib/workspaces.js';

/** @typedef {import('./lib/prepare.js').Workplace} Workplace */
/** @typedef {(place: Workplace, args: string[]) => Promise<number>} Task */

/** @type {(script: string) => Task} */
const benchScript = (script) => (place, args) => run('npm', ['run', script, '-w', 'bench', '--', ...args], place);

/** @type {Record<string, Task>} */
const TASKS = {
  // Apart from `npm start` itself, whose shell would not pass a signal on to an installer.
  install: async () => 0,

  async handover(place) {
    console.log(handoverScript(place));
    return 0;
  },

  async dev(place, args) {
    // The gallery's watcher replaces the build that `npm start` serves.
    await forgetBuild(place.cwd);
    return runCli(place, ['up', '--dev', ...args]);
  },

  async test(place, args) {
    place.env.REELPIPE_CHROMIUM = await ensureChromium(place);
    // Suites spend part of their time waiting for servers, so one more than the cores keeps those busy.
    const concurrency = `--concurrency=${availableParallelism() + 1}`;
    return turbo(place, ['lint', 'format:check', 'typecheck', 'test', concurrency, ...args]);
  },

  async 'test:full'(place, args) {
    place.env.REELPIPE_CHROMIUM = await ensureChromium(place);
    const tools = await ensureTools(join(place.cwd, 'environment.test.yml'));
    place.env.PATH = [place.env.PATH, tools].join(delimiter);
    // The packaging test needs the old Node there, which the pinned one hides on PATH.
    place.env.REELPIPE_TEST_TOOLS = tools;
    // These start whole stacks, and wait for their timers about half of the time.
    return turbo(place, ['test:full', 'test:browser', '--concurrency=2', ...args]);
  },

  bench: benchScript('bench'),
  chaos: benchScript('chaos'),
};

await main(async () => {
  const [name = '', ...args] = process.argv.slice(2);
  const task = TASKS[name];
  if (!task) throw new Error(`Name one of these tasks: ${Object.keys(TASKS).join(', ')}.`);
  return task(await prepare(), args);
});
