import { testConfig } from '../../vitest.base.js';

// The files share one set of servers, and so one pipeline.
export default testConfig({ globalSetup: 'test/support/servers.ts', fileParallelism: false, isolate: false });
