import { defineConfig } from 'vitest/config';
import { testConfig } from '../../vitest.base.js';

const globalSetup = 'test/support/shared-stack.ts';
const project = (name, more) => testConfig({ name, fileParallelism: false, ...more });
/** `test:full` runs these, on a stack of their own. */
const SLOW = ['test/{import,queue}.test.ts'];

export default defineConfig({
  test: {
    projects: [
      project('commands', { include: ['test/*.test.ts'], exclude: SLOW, globalSetup }),
      project('slow-commands', { include: SLOW, globalSetup }),
      project('operating', { include: ['test/operating/*.test.ts'], globalSetup }),
      project('full', { include: ['test/full/*.test.ts'], testTimeout: 1_200_000 }),
    ],
  },
});
