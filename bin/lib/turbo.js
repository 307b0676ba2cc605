import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.js';

const LOG = '.turbo/last-run.json';
const REPEATED_LINES = 70;
/** A shell's codes above this mean that a signal ended the program. */
const SIGNALLED = 128;

/**
 * Runs tasks side by side. A failure scrolls away behind those that go on, so its output is repeated at the end.
 * @param {import('./prepare.js').Workplace} place
 * @param {string[]} args
 */
export async function turbo(place, args) {
  const log = join(place.cwd, LOG);
  rmSync(log, { force: true });
  const code = await run('turbo', ['run', '--ui=stream', '--continue', `--log-file=${LOG}`, ...args], place);
  if (code > 0 && code < SIGNALLED && existsSync(log)) repeatFailures(JSON.parse(readFileSync(log, 'utf8')));
  return code;
}

/** @param {{ source: string, text: string }[]} entries */
function repeatFailures(entries) {
  const summary = entries.find(({ source, text }) => source === 'turbo' && text.startsWith('Failed:'));
  for (const task of summary?.text.match(/[^\s,]+#[^\s,]+/g) ?? []) {
    const lines = entries.filter(({ source, text }) => source === task && !text.startsWith('npm error'));
    console.error(`\n${task} failed. Its whole output is in ${LOG}, and ends:\n`);
    for (const { text } of lines.slice(-REPEATED_LINES)) console.error(text);
  }
}
