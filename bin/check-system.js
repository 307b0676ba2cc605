// npm's scripts run this first, since their `exec` would fail obscurely where there is no POSIX shell.
import { requireSupportedSystem } from './lib/system.js';
import { main } from './lib/main.js';

await main(() => requireSupportedSystem());
