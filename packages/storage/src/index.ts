export * from './errors.ts';
export * from './storage.ts';
export type { Content } from './upload.ts';
