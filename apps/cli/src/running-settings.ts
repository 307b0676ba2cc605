import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isHomeInUse, writePrivateFile } from '@reelpipe/stack';
import { findHome, userPath } from './paths.ts';

const fileIn = (home: string): string => join(home, 'run', 'settings.json');

export const isSet = (name: string, env = process.env): boolean => Boolean(env[name] || env[`${name}_FILE`]);

/** Leaves the settings of `up` where the other commands find them. */
export async function publishSettings(home: string, env: NodeJS.ProcessEnv): Promise<void> {
  const settings = Object.entries(env)
    .filter(([name]) => name.startsWith('REELPIPE_'))
    .map(([name, value]) => [name, value && name.endsWith('_FILE') ? userPath(value) : value]);
  await writePrivateFile(fileIn(home), JSON.stringify(Object.fromEntries(settings)));
}

/** The environment, with what it leaves unset taken from the `up` that runs in REELPIPE_HOME, if one does. */
export async function withRunningSettings(): Promise<NodeJS.ProcessEnv> {
  const home = findHome();
  if (!(await isHomeInUse(home))) return process.env;
  const published = JSON.parse(await readFile(fileIn(home), 'utf8').catch(() => '{}')) as Record<string, string>;
  const missing = Object.entries(published).filter(([name]) => !isSet(name.replace(/_FILE$/, '')));
  return { ...process.env, ...Object.fromEntries(missing) };
}
