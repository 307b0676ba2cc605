import { lstatSync, mkdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder, digest, ensureDone } from './cache.js';
import { ensureMicromamba } from './micromamba.js';
import { findOnPath, step } from './run.js';

/**
 * Installs the programs that a conda environment file lists, and gives the folder to put on PATH.
 * @param {string} file
 */
export async function ensureTools(file) {
  const [, dependencies = ''] = (await readFile(file, 'utf8')).split(/^dependencies:/m);
  const packages = [...dependencies.matchAll(/^\s*- +(\S+)/gm)].map(([, name = '']) => name);
  const root = toolsRoot();
  const prefix = join(root, `tools-${digest(...packages)}`);
  // The programs hold their own path, so a cache that was moved is installed anew.
  await ensureDone(join(prefix, 'installed'), prefix, async () => {
    const installer = findOnPath('micromamba', 'mamba', 'conda') ?? (await ensureMicromamba());
    await rm(prefix, { recursive: true, force: true });
    await step(
      `Installing ${packages.length} tools from conda-forge into ${prefix}`,
      [
        installer,
        'create',
        '--yes',
        '--prefix',
        prefix,
        '--override-channels',
        '--channel',
        'conda-forge',
        ...packages,
      ],
      { env: { MAMBA_ROOT_PREFIX: join(root, 'mamba'), ...process.env } },
    );
  });
  return join(prefix, 'bin');
}

/** Erlang's and RabbitMQ's start scripts break when their own path holds a space or a quote. */
function toolsRoot() {
  const cache = cacheFolder();
  if (!/[\s'"`$\\*?:;&|<>()[\]]/.test(cache)) return cache;
  const root = `/var/tmp/reelpipe-${digest(String(process.getuid?.()), cache)}`;
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const found = lstatSync(root);
  if (found.isDirectory() && found.uid === process.getuid?.()) return root;
  throw new Error(`${root} belongs to another user. Set XDG_CACHE_HOME to a path without spaces.`);
}
