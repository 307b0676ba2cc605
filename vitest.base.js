import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { usedPortsFolder } from './packages/testkit/src/new-origin.ts';

// Every process of a run descends from this one, and inherits all three.
import './packages/testkit/offline/preload.js';
usedPortsFolder();
// Tests start hundreds of commands and workers, which would each compile the same code.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, 'node_modules/.cache/node');

const resolve = { conditions: ['@reelpipe/source', 'node'] };

/** For a suite whose files share their servers, and what they import. */
export const SHARING_STORES = {
  globalSetup: join(import.meta.dirname, 'packages/testkit/src/shared-stores.ts'),
  isolate: false,
};

/** A workspace's test settings. Workspaces import each other's source, so a test needs no build. */
export const testConfig = (test = {}) =>
  defineConfig({
    ssr: { resolve },
    // Where a global setup file runs.
    environments: { __vitest__: { resolve } },
    test: {
      include: ['test/**/*.test.ts'],
      // These only end a hang: no test measures speed.
      testTimeout: 300_000,
      hookTimeout: 300_000,
      expect: { requireAssertions: true, poll: { timeout: 180_000, interval: 50 } },
      ...test,
    },
  });
