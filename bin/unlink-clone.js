// During `npm install --global GIT_URL`, npm prepares a temporary clone by installing it, globally too. That puts a link
// to the clone where the package belongs, so the package is unpacked into the clone and removed with it.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const installed = join(process.env.npm_config_global_prefix ?? '', 'lib/node_modules/reelpipe');
if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
  unlinkSync(installed);
  mkdirSync(installed);
}
