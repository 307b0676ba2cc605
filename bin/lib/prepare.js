import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireSupportedSystem } from './system.js';
import { ensureTools } from './tools.js';
import { buildFolder, ensureBuilt } from './workspaces.js';

/**
 * The built code's folder, and an environment with the pinned tools first on PATH.
 * @typedef {{ cwd: string, env: NodeJS.ProcessEnv }} Workplace
 */

const SOURCE = join(fileURLToPath(import.meta.url), '../../..');

/**
 * Installs and builds whatever is missing or out of date.
 * @returns {Promise<Workplace>}
 */
export async function prepare() {
  requireSupportedSystem();
  const tools = await ensureTools(join(SOURCE, 'environment.yml'));
  const cwd = buildFolder(SOURCE);
  const env = {
    ...process.env,
    PATH: [tools, join(cwd, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
    // The user's own Python libraries, yt-dlp among them, would shadow the pinned ones.
    PYTHONHOME: undefined,
    PYTHONPATH: undefined,
    PYTHONNOUSERSITE: '1',
    TURBO_TELEMETRY_DISABLED: '1',
    NG_CLI_ANALYTICS: 'false',
  };
  await ensureBuilt(SOURCE, { cwd, env });
  return { cwd, env };
}
