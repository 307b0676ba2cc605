import { appendFileSync, readFileSync } from 'node:fs';
import { flushCompileCache } from 'node:module';

export const settings = () => JSON.parse(process.argv[2]);

/** Runs a pipeline as the child process of a test. */
export async function serve(definition, options) {
  process.on('disconnect', () => process.exit(1));
  const runner = await definition.run(options);
  process.on('SIGTERM', () => runner.stop().then(() => process.exit(0)));
  flushCompileCache();
  process.send('ready');
}

/** Appends are atomic, so a journal that several processes share holds their entries in their true order. */
export const note = (journal, entry) => appendFileSync(journal, `${JSON.stringify(entry)}\n`);

export const readJournal = (journal) =>
  readFileSync(journal, { encoding: 'utf8', flag: 'a+' })
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
