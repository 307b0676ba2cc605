import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cleanEnv, REELPIPE } from '@reelpipe/testkit';
import { onTestFinished } from 'vitest';

/** Runs a program to its end. `json` is its output, parsed. */
export async function finish([command, ...args], { input = '', ...options } = {}) {
  const child = spawn(command, args, options);
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}

/** The `reelpipe` command, as someone would run it whose stack lives in `home`. */
export const commandIn =
  (home) =>
  (args, { env, ...options } = {}) =>
    finish([...REELPIPE, ...args], { ...options, env: { ...cleanEnv(), REELPIPE_HOME: home, ...env } });

export async function tempFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'reelpipe cli-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
