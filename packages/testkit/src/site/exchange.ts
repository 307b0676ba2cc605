import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Recipe } from './recipes.ts';
import type { Visits } from './visits.ts';

/** One request, with what its handler needs of the site. */
export interface Exchange {
  req: IncomingMessage;
  res: ServerResponse;
  url: URL;
  visits: Visits;
  recipes: ReadonlyMap<string, Recipe>;
}

export const reply = (res: ServerResponse, status: number, headers = {}, body = ''): ServerResponse =>
  res.writeHead(status, headers).end(body);

export const lacksCookie = (req: IncomingMessage, cookie: string | undefined): boolean =>
  cookie !== undefined && !req.headers.cookie?.split('; ').includes(cookie);
