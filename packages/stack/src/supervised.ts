import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writePrivateFile } from './home.ts';
import { appendToLog, onWholeLines } from './log-file.ts';
import { killMarked, MARK } from './marked-processes.ts';
import { StackError } from './stack-error.ts';

export interface Program {
  name: string;
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Asked until it answers true. A rejection counts as false. */
  isReady?: () => Promise<boolean>;
  /** How long it may take to stop before it is killed. */
  graceMs: number;
  /** The cause and fix of a death by this signal, where they are known. */
  explain?: (signal: NodeJS.Signals) => string | undefined;
  onOutput?: (lines: string) => void;
}

export interface Surroundings {
  home: string;
  mark: string;
  report: (message: string) => void;
}

interface Ending {
  text: string;
  killed: boolean;
}

const READY_TIMEOUT_MS = 300_000;
const STEADY_MS = 5000;

/** One program, started again whenever it dies. */
export class Supervised {
  /** Rejects when the program gives up, or is stopped, before it was ever ready. */
  readonly ready: Promise<void>;
  readonly #program: Program;
  readonly #surroundings: Surroundings;
  readonly #stopping = new AbortController();
  readonly #ended: Promise<void>;
  #child: ChildProcess | undefined;
  #wasReady = false;

  constructor(program: Program, surroundings: Surroundings) {
    this.#program = program;
    this.#surroundings = surroundings;
    const life = this.#keepRunning();
    this.#ended = life.catch(() => undefined);
    this.ready = Promise.race([life, this.#becomeReady()]);
  }

  /** Resolves once the program and all that it started have ended. It stays down. */
  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.#stopping.abort();
    this.#child?.kill(signal);
    const overdue = setTimeout(() => this.#child?.kill('SIGKILL'), this.#program.graceMs);
    await this.#ended;
    clearTimeout(overdue);
  }

  get #log(): string {
    return join(this.#surroundings.home, 'logs', `${this.#program.name}.log`);
  }

  async #becomeReady(): Promise<void> {
    const { name, isReady } = this.#program;
    const deadline = Date.now() + READY_TIMEOUT_MS;
    while (isReady && !(await isReady().catch(() => false))) {
      if (Date.now() > deadline) throw new StackError(`${name} did not become ready. See ${this.#log}.`);
      await sleep(100, undefined, { signal: this.#stopping.signal });
    }
    this.#wasReady = true;
  }

  async #keepRunning(): Promise<never> {
    const { signal } = this.#stopping;
    for (let quickDeaths = 0; ; quickDeaths++) {
      const started = Date.now();
      const { text, killed } = await this.#runOnce();
      signal.throwIfAborted();
      if (!this.#wasReady && !killed) {
        setImmediate(() => this.#stopping.abort());
        throw new StackError(text);
      }
      this.#surroundings.report(`${text} Starting it again.`);
      if (killed || Date.now() - started > STEADY_MS) quickDeaths = 0;
      await sleep(Math.min(100 * 2 ** quickDeaths, 10_000), undefined, { signal });
    }
  }

  async #runOnce(): Promise<Ending> {
    const { name, command, args, env, cwd, explain, onOutput } = this.#program;
    const mark = `${this.#surroundings.mark}${name}/`;
    const pidFile = join(this.#surroundings.home, 'run', `${name}.pid`);
    // Detached, so that Ctrl-C reaches only the supervisor, which stops things in order.
    const child = spawn(command, args, {
      cwd,
      env: { ...env, [MARK]: mark },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    const exit = once(child, 'exit') as Promise<[number | null, NodeJS.Signals | null]>;
    for (const output of [child.stdout, child.stderr]) {
      onWholeLines(output, (lines) => {
        appendToLog(this.#log, lines);
        onOutput?.(lines);
      });
    }
    try {
      if (child.pid) await writePrivateFile(pidFile, `${child.pid}\n`).catch(() => undefined);
      const [code, signal] = await exit;
      const how = signal ? `was ended by ${signal}` : `exited with code ${String(code)}`;
      const text = `${name} ${how}. ${(signal && explain?.(signal)) ?? `See ${this.#log}.`}`;
      return { text, killed: signal === 'SIGKILL' || signal === 'SIGTERM' };
    } catch (error) {
      return { text: `${name} could not be started: ${(error as Error).message}.`, killed: false };
    } finally {
      await rm(pidFile, { force: true });
      await killMarked(mark);
    }
  }
}
