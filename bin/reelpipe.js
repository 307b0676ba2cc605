#!/usr/bin/env node
// The `reelpipe` command: installs and builds what is missing, then hands over to apps/cli.
import { runCli } from './lib/cli.js';
import { main } from './lib/main.js';
import { prepare } from './lib/prepare.js';

await main(async () => runCli(await prepare(), process.argv.slice(2)));
