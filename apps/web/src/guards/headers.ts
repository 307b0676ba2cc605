import { randomBytes } from 'node:crypto';
import type { RequestHandler, Response } from 'express';
import helmet from 'helmet';

/** Lets the page add its own style elements. */
export const nonceOf = (response: Response): string =>
  (response.locals.nonce ??= randomBytes(16).toString('base64url')) as string;

/** Whatever may be cached says so itself. */
const storeNothing: RequestHandler = (_request, response, next) => {
  response.set('Cache-Control', 'no-store');
  next();
};

export const securityHeaders: RequestHandler[] = [
  helmet({
    contentSecurityPolicy: {
      // The defaults upgrade every request to HTTPS, which a home network seldom has.
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'", (_request, response) => `'nonce-${nonceOf(response as Response)}'`],
        imgSrc: ["'self'", 'data:', 'blob:'],
        mediaSrc: ["'self'", 'data:', 'blob:'],
        objectSrc: ["'none'"],
        baseUri: ["'self'"],
        formAction: ["'self'"],
        frameAncestors: ["'none'"],
      },
    },
    xFrameOptions: { action: 'deny' },
    // Under no-referrer, a browser sends our own forms with `Origin: null`.
    referrerPolicy: { policy: 'same-origin' },
    // Browsers log errors for the first two on plain HTTP. The third is for whoever holds the certificate to decide.
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
    strictTransportSecurity: false,
  }),
  storeNothing,
];
