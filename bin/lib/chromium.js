import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findOnPath, step } from './run.js';

/**
 * The path of a Chromium for the browser tests, installing one if there is none.
 * @param {import('./prepare.js').Workplace} place
 */
export async function ensureChromium(place) {
  const wanted = process.env.REELPIPE_CHROMIUM;
  const found = wanted ? findOnPath(wanted) : findOnPath('chromium', 'chromium-browser', 'google-chrome');
  if (found) return found;
  if (wanted) throw new Error(`REELPIPE_CHROMIUM must name a program that can be run, and ${wanted} is none.`);

  const isRoot = process.getuid?.() === 0;
  // Ubuntu's package of that name only leads to a snap.
  if (isRoot && existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    await step("Reading Debian's package list", ['apt-get', 'update'], { env });
    await step('Installing Chromium', ['apt-get', 'install', '--yes', '--no-install-recommends', 'chromium'], { env });
    return '/usr/bin/chromium';
  }
  const install = ['playwright-core', 'install', '--no-shell', ...(isRoot ? ['--with-deps'] : []), 'chromium'];
  await step("Installing Playwright's Chromium", install, place);
  const where = "require('playwright-core').chromium.executablePath()";
  return execFileSync('node', ['--print', where], { ...place, encoding: 'utf8' }).trim();
}
