import { startSite } from '@reelpipe/testkit';
import { inject, onTestFinished } from 'vitest';
import { clientOf } from '../client.ts';

export const stack = inject('stack');
export const api = clientOf(stack);

/** A site for this test alone. Its port makes its links, and its share of slots, its own. */
export async function ownSite(options) {
  const site = await startSite(options);
  onTestFinished(() => site.close());
  return site;
}
