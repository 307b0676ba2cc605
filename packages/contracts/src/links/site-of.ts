import { getDomain } from 'tldts';
import { mainSite } from './main-sites.ts';

/** The key under which downloads share a site's cap and cool-down. */
export function siteOf(url: string): string {
  const { host, hostname } = new URL(url);
  return mainSite(hostname)?.name ?? getDomain(url) ?? host;
}
