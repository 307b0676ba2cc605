import { defineConfig } from 'vitest/config';
import { testConfig } from '../../vitest.base.js';

const project = (name, more) => testConfig({ name, fileParallelism: false, ...more });

export default defineConfig({
  test: {
    projects: [
      project('commands', { include: ['test/*.test.ts'], globalSetup: 'test/support/shared-stack.ts' }),
      project('full', { include: ['test/full/*.test.ts'], testTimeout: 1_200_000 }),
    ],
  },
});
