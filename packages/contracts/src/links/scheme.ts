import { test as isLink } from 'linkifyjs';

const LOCAL_HOST = /^(localhost|\d{1,3}(\.\d{1,3}){3}|\[[\da-f:.]+\]|.+\.(localhost|local|lan|internal|home\.arpa))$/i;

/** The scheme that text such as `youtu.be/x` or `nas.local:8000/x` lacks. Undefined when it begins with no host. */
export function missingScheme(text: string): 'http' | 'https' | undefined {
  const [, host, port] =
    /^(\[[\da-f:.]+\]|[\p{L}\p{N}][\p{L}\p{M}\p{N}.-]{0,252})(?::(\d{1,5}))?(?:[/?#]|$)/iu.exec(text) ?? [];
  if (!host) return undefined;
  // A letter tells a host and port from a time of day.
  if (LOCAL_HOST.test(host) || (port && /^\p{L}/u.test(host) && text.includes('/')))
    return port === '443' ? 'https' : 'http';
  return /\.(test|example)$/i.test(host) || isLink(host, 'url') ? 'https' : undefined;
}
