import { BAD_SETTING_EXIT, hideCredentials, SettingError } from '@reelpipe/runtime';
import { CommanderError } from 'commander';
import { printable } from './output.ts';
import { program } from './program.ts';

const BAD_USAGE_EXIT = 2;

// A reader that has seen enough, such as `head`, or a closed terminal, is no reason to crash.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && BAD_USAGE_EXIT;
  else {
    console.error(hideCredentials(printable((error as Error).message)));
    if (process.env.REELPIPE_LOG_LEVEL === 'debug') console.error((error as Error).stack);
    process.exitCode = error instanceof SettingError ? BAD_SETTING_EXIT : 1;
  }
}
