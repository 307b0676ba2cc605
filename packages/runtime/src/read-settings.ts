import { readFileSync } from 'node:fs';
import type { z } from 'zod';

/** Its message is one line that names the setting and what it allows, and never holds the value. */
export class SettingError extends Error {
  override name = 'SettingError';
}

/** For a setting that reads well but names a folder or port that the system refuses. */
export const unusable =
  (name: string) =>
  (cause: unknown): never => {
    throw new SettingError(`${name} cannot be used: ${(cause as Error).message}.`, { cause });
  };

/** `s3AccessKey` is read from `REELPIPE_S3_ACCESS_KEY`. */
export const settingName = (key: string): string => `REELPIPE_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

/** Every setting can also come from the file that `NAME_FILE` names. An empty one counts as unset. */
export function readSettings<Schema extends z.ZodObject>(
  schema: Schema,
  env: NodeJS.ProcessEnv = process.env,
): z.output<Schema> {
  const texts = Object.keys(schema.shape).map((key) => [key, readText(settingName(key), env)] as const);
  const result = schema.safeParse(Object.fromEntries(texts));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new SettingError(`${settingName(String(issue?.path[0]))} ${issue?.message ?? 'is not valid'}.`);
}

function readText(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const file = env[`${name}_FILE`];
  if (!file) return env[name] || undefined;
  if (env[name]) throw new SettingError(`${name} and ${name}_FILE are both set. Keep one of them.`);
  let text;
  try {
    text = readFileSync(file, 'utf8').trim();
  } catch (cause) {
    throw new SettingError(`${name}_FILE names a file that cannot be read: ${(cause as Error).message}.`, { cause });
  }
  // Taking it as unset would turn a password off.
  if (!text) throw new SettingError(`${name}_FILE names an empty file.`);
  return text;
}
