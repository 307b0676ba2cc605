import { defineConfig } from 'vitest/config';
import { testConfig } from '../../vitest.base.js';

/** These change or measure their whole process. The others share one, and what it has imported. */
const APART = ['test/{dates,guard,memory,process-ids}.test.ts'];
const project = (name, more) => testConfig({ name, setupFiles: 'test/after-each-file.ts', ...more });

export default defineConfig({
  test: {
    projects: [
      project('shared', { include: ['test/*.test.ts'], exclude: APART, isolate: false }),
      project('apart', { include: APART }),
      project('full', { include: ['test/full/*.test.ts'] }),
    ],
  },
});
