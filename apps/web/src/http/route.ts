import type { Request, Response } from 'express';
import type { z } from 'zod';

/** Who may call a route when a password is set. `trusted` takes an API token too, and `owner` does not. */
export type Audience = 'anyone' | 'trusted' | 'owner';

export type BodyType = 'application/json' | 'text/plain' | 'application/x-www-form-urlencoded';
type Bodies = Partial<Record<BodyType, z.ZodType>>;

interface Declaration<Params, Query, Body, Reply> {
  /** The operation's id in the OpenAPI document. */
  name: string;
  summary: string;
  method: 'get' | 'post' | 'put' | 'delete';
  path: string;
  access?: Audience;
  params?: Params;
  query?: Query;
  body?: Body;
  status?: number;
  /** What `handle` returns, which is sent as JSON. */
  reply?: Reply;
  /** The types that `handle` sends by itself, and any statuses that it gives besides. */
  sends?: { types: string[]; statuses?: number[] };
  handle: (input: {
    params: z.output<Params>;
    query: z.output<Query>;
    body: z.output<Body[keyof Body]>;
    request: Request;
    response: Response;
  }) => z.output<Reply> | Promise<z.output<Reply>>;
}

export type Route = Declaration<z.ZodObject, z.ZodObject, Bodies, z.ZodType> & { access: Audience; status: number };

/** The one declaration from which a route is validated, typed, guarded and documented. */
export const route = <
  Params extends z.ZodObject,
  Query extends z.ZodObject,
  Body extends Bodies,
  Reply extends z.ZodType = z.ZodVoid,
>(
  declaration: Declaration<Params, Query, Body, Reply>,
): Route => ({ access: 'trusted', status: 200, ...declaration }) as unknown as Route;

export const isRead = ({ method }: Request): boolean => method === 'GET' || method === 'HEAD';
