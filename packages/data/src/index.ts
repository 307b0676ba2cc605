export * from './commands.ts';
export * from './data.ts';
export { IdentityTaken, type Change } from './downloads.ts';
export { isDataOutage } from './outage.ts';
export * from './record.ts';
export { LEASE_MS, type Refusal, type SiteRule, type Slot } from './sites.ts';
