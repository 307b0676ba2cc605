export * from './download.ts';
export * from './errors.ts';
export * from './limits.ts';
export * from './media.ts';
export * from './messages.ts';
export * from './options.ts';
export * from './states.ts';
export * from './status.ts';
