import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { RECIPES, type Recipe } from './recipes.ts';

const CACHE = join(tmpdir(), `reelpipe-test-media-${userInfo().uid}`);
const begun = new Map<string, Promise<string>>();

/** The path of a recipe's file, which is made on first use and kept in the temp folder for later runs. */
export function mediaFile(kind: string | Recipe, kinds: ReadonlyMap<string, Recipe> = new Map()): Promise<string> {
  const recipe = typeof kind === 'string' ? (kinds.get(kind) ?? RECIPES[kind]) : kind;
  if (!recipe) throw new Error(`The test site has no kind "${String(kind)}".`);
  const file = begun.get(recipe.join()) ?? make(recipe, kinds);
  begun.set(recipe.join(), file);
  return file;
}

async function make([name, recipe]: Recipe, kinds: ReadonlyMap<string, Recipe>): Promise<string> {
  const args = await Promise.all(
    recipe.split(' ').map(async (word) => (word.startsWith('@') ? mediaFile(word.slice(1), kinds) : word)),
  );
  const folder = join(
    CACHE,
    createHash('sha256')
      .update([name, ...args].join())
      .digest('hex')
      .slice(0, 16),
  );
  const file = join(folder, name);
  if (existsSync(file)) return file;

  await mkdir(CACHE, { recursive: true });
  const draft = await mkdtemp(`${folder}-`);
  try {
    await promisify(execFile)('ffmpeg', ['-v', 'error', '-nostdin', ...args, name], { cwd: draft });
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Another process may have made the same folder meanwhile.
    if (!existsSync(file)) throw error;
  }
  return file;
}
