export * from './commands.ts';
export * from './data.ts';
export { IdentityTaken, type Change } from './downloads.ts';
export { isDataOutage } from './outage.ts';
export * from './record.ts';
export { LEASE_MS, type Refusal, type SiteRule, type Slot } from './sites.ts';
export { present } from './gallery/present.ts';
export { fold } from './search.ts';
export { CHECK_CLAIM_MS, type SubscriptionRecord } from './subscriptions.ts';
