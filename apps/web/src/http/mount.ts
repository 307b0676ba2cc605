import { hash } from 'node:crypto';
import { Router, type Request, type RequestHandler, type Response } from 'express';
import { readBytes, readInput } from './input.ts';
import { Refusal } from './problem.ts';
import { isRead, type Route } from './route.ts';

/** A route's guards run before its body is read. */
export function mount(routes: Route[], guardsOf: (route: Route) => RequestHandler[]): Router {
  const router = Router();
  for (const route of routes) {
    router[route.method](
      route.path,
      ...guardsOf(route),
      ...(route.body ? [readBytes] : []),
      async (request, response) => {
        const input = readInput(route, request);
        const reply = await route.handle({ ...input, request, response: response.status(route.status) });
        if (route.reply) sendJson(request, response, reply);
        else if (!route.sends) response.end();
      },
    );
  }
  for (const [path, ofPath] of Map.groupBy(routes, (route) => route.path)) {
    const methods = ofPath.flatMap(({ method }) => (method === 'get' ? ['GET', 'HEAD'] : method.toUpperCase()));
    const Allow = methods.join(', ');
    router.all(path, () => {
      throw new Refusal(405, 'method_not_allowed', `This address takes ${Allow}.`, { headers: { Allow } });
    });
  }
  return router;
}

/** Express's own check gives up at `Cache-Control: no-cache`, which fetch adds to every conditional request. */
export const namesTag = (header: string | undefined, etag: string): boolean =>
  (header?.split(',') ?? []).some((tag) => ['*', etag].includes(tag.trim().replace(/^W\//, '')));

function sendJson(request: Request, response: Response, reply: unknown): void {
  const json = JSON.stringify(reply);
  if (isRead(request)) {
    const etag = `"${hash('sha1', json, 'base64url')}"`;
    // Weak, since it stands for the compressed forms too.
    response.set({ ETag: `W/${etag}`, 'Cache-Control': 'private, no-cache' });
    if (namesTag(request.get('If-None-Match'), etag)) response.status(304);
  }
  response.type('json').send(json);
}
