import { defineConfig } from 'vitest/config';
import { testConfig } from '../../vitest.base.js';

/** The same tests, on each S3 service. */
const projects = ['minio', 'seaweedfs'].map((name) => testConfig({ name, globalSetup: `test/support/${name}.ts` }));

export default defineConfig({ test: { projects } });
