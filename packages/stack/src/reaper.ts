// Run as a program once a supervisor has died without stopping its processes.
import { killMarked } from './marked-processes.ts';

const [prefix] = process.argv.slice(2);
if (prefix) await killMarked(prefix);
