import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { constants as os } from 'node:os';
import { delimiter, resolve } from 'node:path';

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a program in the foreground, passing signals on, and gives its exit code as a shell would.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
export async function run(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  const passOn = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  try {
    await once(child, 'exit');
    return child.signalCode ? 128 + os.signals[child.signalCode] : Number(child.exitCode);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  }
}

/**
 * One step of the set-up. It shows its progress on standard error, since the output belongs to the command.
 * @param {string} doing
 * @param {string[]} commandLine
 * @param {import('node:child_process').SpawnOptions} options
 */
export async function step(doing, [command = '', ...args], options = {}) {
  console.error(`${doing}…`);
  const code = await run(command, args, { ...options, stdio: ['ignore', 2, 2] });
  if (code !== 0) throw new Error(`${doing} failed (exit code ${code}). Run the same command to try again.`);
}

/**
 * The first of these programs that is on PATH.
 * @param {string[]} names
 */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => (name.includes('/') ? resolve(name) : folders.map((folder) => resolve(folder, name))))
    .find(isProgram);
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
