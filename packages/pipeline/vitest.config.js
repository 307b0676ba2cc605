import { testConfig } from '../../vitest.base.js';

// The tests mostly wait for the broker, so more files run at once than there are cores.
export default testConfig({ globalSetup: 'test/support/shared-broker.ts', maxWorkers: 4 });
