import type { Request, RequestHandler } from 'express';
import { Refusal } from '../http/problem.ts';
import { isRead } from '../http/route.ts';

/** Refuses a write that a page of another origin made a browser send. Scripts send neither header. */
export const refuseCrossSite: RequestHandler = (request, _response, next) => {
  if (!isRead(request) && isFromElsewhere(request))
    throw new Refusal(
      403,
      'cross_site',
      "Another website may not send requests to Reelpipe. If this came from Reelpipe's own page, make the proxy in front of it pass on the browser's Host header, with its port.",
    );
  next();
};

function isFromElsewhere(request: Request): boolean {
  const site = request.get('Sec-Fetch-Site');
  if (site) return site !== 'same-origin' && site !== 'none';
  // On plain HTTP beyond loopback, browsers send only Origin.
  const origin = request.get('Origin');
  if (origin === undefined) return false;
  const page = URL.parse(origin);
  return !page || page.host !== URL.parse(`${page.protocol}//${request.host}`)?.host;
}
