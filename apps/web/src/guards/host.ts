import { isIP } from 'node:net';
import type { WebSettings } from '@reelpipe/runtime';
import type { RequestHandler } from 'express';
import { Refusal } from '../http/problem.ts';

/** A website can point a name of its own at this machine, and a browser would then let it read our replies. */
export function refuseUnknownHost({ host, hostNames }: WebSettings): RequestHandler {
  const known = ['localhost', '*.localhost', host, ...hostNames];
  const isKnown = (name: string) =>
    isIP(name.replace(/^\[(.*)\]$/, '$1')) !== 0 ||
    known.some((entry) => (entry.startsWith('*.') ? name.endsWith(entry.slice(1)) : name === entry));

  return (request, _response, next) => {
    // Such a site could also set X-Forwarded-Host, so a trusted proxy's word never replaces the check of Host itself.
    for (const sent of [request.headers.host, request.host]) {
      const name = (sent ?? '').toLowerCase().replace(/\.?(:\d*)?$/, '');
      if (!isKnown(name))
        throw new Refusal(
          403,
          'unknown_host',
          `To open Reelpipe under the name "${name}", add it to REELPIPE_HOST_NAMES.`,
        );
    }
    next();
  };
}
