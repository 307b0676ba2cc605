import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { cacheFolder, digest, ensureDone } from './cache.js';
import { step } from './run.js';

/** @typedef {import('./prepare.js').Workplace} Workplace */

/** npm never packs package-lock.json, so the `prepare` script leaves this copy. */
const PACKED_LOCK = 'packed-lock.json';
const NOT_SOURCE = /^(\..*|node_modules|dist|test|__pycache__|.*\.md)$/;

/** @param {string} root */
const buildStamp = (root) => join(root, 'node_modules', '.reelpipe-built');

/** @param {string} root */
export const forgetBuild = (root) => rm(buildStamp(root), { force: true });

/**
 * Where the code at `source` is built: a checkout in place, and an installed package, which may be read-only, in the cache.
 * @param {string} source
 */
export const buildFolder = (source) =>
  existsSync(join(source, 'package-lock.json'))
    ? source
    : join(cacheFolder(), `app-${digest(readFileSync(join(source, PACKED_LOCK)), sourceDigest(source))}`);

/**
 * @param {string} source
 * @param {Workplace} place
 */
export async function ensureBuilt(source, place) {
  if (place.cwd !== source) return ensureDone(join(place.cwd, 'installed'), 'yes', () => buildCopy(source, place));
  const lock = digest(readFileSync(join(source, 'package-lock.json')));
  await ensureDone(join(source, 'node_modules', '.reelpipe-installed'), lock, () => installLibraries(place));
  if (!workspaces(source).every((folder) => existsSync(join(folder, 'dist')))) await forgetBuild(source);
  await ensureDone(buildStamp(source), sourceDigest(source), () => build(place));
}

/**
 * @param {string} source
 * @param {Workplace} place
 */
async function buildCopy(source, place) {
  await rm(place.cwd, { recursive: true, force: true });
  await cp(source, place.cwd, { recursive: true, filter: (path) => relative(source, path) !== 'node_modules' });
  await rename(join(place.cwd, PACKED_LOCK), join(place.cwd, 'package-lock.json'));
  await installLibraries(place);
  await build(place, '--cache=local:,remote:');
  await step('Removing the build tools', ['npm', 'prune', '--omit=dev', ...NPM_FLAGS], place);
}

const NPM_FLAGS = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error', '--global=false'];

/** @param {Workplace} place */
const installLibraries = (place) => step('Installing libraries', ['npm', 'ci', '--include=dev', ...NPM_FLAGS], place);

/**
 * @param {Workplace} place
 * @param {string[]} flags
 */
const build = (place, ...flags) =>
  step('Building', ['turbo', 'run', 'build', '--ui=stream', '--output-logs=errors-only', ...flags], place);

/** @param {string} root */
const workspaces = (root) =>
  ['apps', 'packages']
    .flatMap((kind) => readdirSync(join(root, kind)).map((name) => join(root, kind, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')));

/**
 * Changes with anything that a build reads. It is far quicker than asking turbo, which every command would pay for.
 * @param {string} root
 */
function sourceDigest(root) {
  const shared = readdirSync(root).filter((name) => /^(package|turbo|tsconfig.*)\.json$/.test(name));
  const files = [...shared.map((name) => join(root, name)), ...workspaces(root).flatMap(sourceFiles)].sort();
  return digest(...files.flatMap((file) => [relative(root, file), readFileSync(file)]));
}

/** @type {(folder: string) => string[]} */
const sourceFiles = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_SOURCE.test(name))
    .flatMap((entry) => (entry.isDirectory() ? sourceFiles(join(folder, entry.name)) : join(folder, entry.name)));
