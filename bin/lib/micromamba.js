import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder, ensureDone } from './cache.js';

const RELEASE = 'https://github.com/mamba-org/micromamba-releases/releases/latest/download';

/** The makers' own build of micromamba, fetched once. */
export async function ensureMicromamba() {
  const folder = join(cacheFolder(), 'micromamba');
  const program = join(folder, 'micromamba');
  await ensureDone(join(folder, 'installed'), 'yes', async () => {
    const release = (process.env.REELPIPE_MICROMAMBA_URL || RELEASE).replace(/\/$/, '');
    const url = `${release}/micromamba-linux-64`;
    console.error(`Fetching ${url}…`);
    const [expected] = (await download(`${url}.sha256`)).toString().trim().split(/\s/);
    const bytes = await download(url);
    if (createHash('sha256').update(bytes).digest('hex') !== expected)
      throw new Error(`${url} does not match its published checksum, so it was not kept. Try again.`);
    await mkdir(folder, { recursive: true });
    await writeFile(program, bytes, { mode: 0o755 });
  });
  return program;
}

/** @param {string} url */
async function download(url) {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    const { message } = /** @type {Error} */ (/** @type {Error} */ (error).cause ?? error);
    throw new Error(
      `${url} cannot be fetched (${message}). Check the network, or put micromamba, mamba or conda on PATH.`,
      { cause: error },
    );
  }
}
