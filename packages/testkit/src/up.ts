import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const CHECKOUT = join(import.meta.dirname, '../../..');

/** Runs the built `reelpipe` command, which then dies with the test. */
export const REELPIPE = [
  process.execPath,
  `--import=${pathToFileURL(join(CHECKOUT, 'bin/lib/die-with-parent.js')).href}`,
  join(CHECKOUT, 'apps/cli/dist/main.js'),
];

/** The environment without the developer's own settings, and with nothing that would try the internet. */
export const cleanEnv = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(REELPIPE_|npm_lifecycle_)/.test(name))),
  REELPIPE_YTDLP_UPDATE: 'off',
});

export interface Launched {
  child: ChildProcess;
  /** Both streams so far. */
  output(): string;
  /** The exit code, or null after a signal. */
  ended: Promise<number | null>;
  /** Resolves once the address is printed, and rejects with the output if the command ends first. */
  ready(): Promise<void>;
}

/** Starts a command that runs the stack in the foreground. */
export function launch([command = '', ...args]: readonly string[], env: NodeJS.ProcessEnv, cwd?: string): Launched {
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const announced = Promise.withResolvers<true>();
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.slice(-text.length - 100).includes('Reelpipe is ready at')) announced.resolve(true);
    });
  }
  const ended = once(child, 'close').then(() => child.exitCode);
  return {
    child,
    output: () => output,
    ended,
    async ready() {
      if ((await Promise.race([announced.promise, ended])) !== true) throw new Error(`It did not start:\n${output}`);
    },
  };
}
