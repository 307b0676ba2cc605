import { SettingError } from '@reelpipe/runtime';
import { StackError } from '@reelpipe/stack';
import { program } from 'commander';
import { up } from './up/up.ts';

program.name('reelpipe').command('up').option('--logs').option('--dev').action(up);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof SettingError || error instanceof StackError ? error.message : error);
  process.exitCode = 1;
}
