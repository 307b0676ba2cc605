import { isIP } from 'node:net';
import { parseLink, type ParsedLink } from '@reelpipe/contracts';
import { mayFetch, type AllowedHost } from '@reelpipe/runtime';
import { Refusal } from './http/problem.ts';

/** Refuses at once what needs no name server to judge. Workers judge every connection that they make. */
export function admitLink(text: string, allowed: AllowedHost[]): ParsedLink {
  const link = parseLink(text);
  if ('error' in link) return link;
  const { hostname: host, host: entry, port, protocol } = new URL(link.url);
  const isLocalhost = /(^|\.)localhost$/.test(host);
  if (!isLocalhost && !host.startsWith('[') && !isIP(host)) return link;
  const destination = { host, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
  const addresses = isLocalhost ? ['127.0.0.1', '::1'] : [host];
  if (addresses.some((address) => mayFetch(allowed, { ...destination, address }))) return link;
  const message = `${entry} is a private address. To download from it, add it to REELPIPE_ALLOW_HOSTS.`;
  return { error: { code: 'blocked_address', message } };
}

/** For a request that is about one link. */
export function requireLink(text: string, allowed: AllowedHost[]): string {
  const link = admitLink(text, allowed);
  if ('error' in link) throw new Refusal(400, link.error.code, link.error.message);
  return link.url;
}
