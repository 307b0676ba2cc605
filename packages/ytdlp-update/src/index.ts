export * from './keep-current.ts';
export * from './update.ts';
