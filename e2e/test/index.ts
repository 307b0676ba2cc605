// What the benchmarks and the fault run share with these tests.
export * from './client.ts';
export * from './processes.ts';
export * from './seed.ts';
