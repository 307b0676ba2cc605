import { hash } from 'node:crypto';
import type { Response } from 'express';
import { isRead } from './route.ts';

/** Express's own check gives up at `Cache-Control: no-cache`, which fetch adds to every conditional request. */
export const namesTag = (header: string | undefined, etag: string): boolean =>
  (header?.split(',') ?? []).some((tag) => ['*', etag].includes(tag.trim().replace(/^W\//, '')));

/** A read gets an ETag, and a 304 when the client has this text already. */
export function sendText(response: Response, type: string, text: string): void {
  if (isRead(response.req)) {
    const etag = `"${hash('sha1', text, 'base64url')}"`;
    // Weak, since it stands for the compressed forms too.
    response.set({ ETag: `W/${etag}`, 'Cache-Control': 'private, no-cache' });
    if (namesTag(response.req.get('If-None-Match'), etag)) response.status(304);
  }
  response.type(type).send(text);
}
