import { defineConfig } from 'vitest/config';
import { testConfig } from '../vitest.base.js';

const project = (name, folder, more) =>
  testConfig({ name, include: [`${folder}/**/*.test.ts`], fileParallelism: false, ...more });

// Without isolation, its files share one Chromium.
const inBrowser = { globalSetup: 'test/browser/shared-stack.ts', isolate: false };
/** From pasting a link to its card. `npm test` runs these, and `test:full` the page's other views. */
const MAIN_VIEW = ['test/browser/{adding,cards,first-load,messages}.test.ts'];

const onApiStack = { globalSetup: 'test/api/shared-stack.ts' };
/** These wait for checks to fall due, so `test:full` runs them. */
const SLOW_API = ['test/api/subscriptions.test.ts'];

export default defineConfig({
  test: {
    projects: [
      project('api', 'test/api', { ...onApiStack, exclude: SLOW_API }),
      project('slow-api', 'test/api', { ...onApiStack, include: SLOW_API }),
      project('browser-main', 'test/browser', { ...inBrowser, include: MAIN_VIEW }),
      project('browser', 'test/browser', { ...inBrowser, exclude: MAIN_VIEW }),
      project('released', 'test/released'),
      project('full', 'full', { testTimeout: 900_000 }),
    ],
  },
});
