import { isIPv6 } from 'node:net';
import type { WebSettings } from '@reelpipe/runtime';

const REACHED_AT: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Where this machine reaches the web app, without a final slash. */
export function webAddress({ host, port, basePath }: Pick<WebSettings, 'host' | 'port' | 'basePath'>): string {
  const name = REACHED_AT[host] ?? host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}${basePath}`;
}
