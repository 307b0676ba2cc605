import { STATUS_CODES } from 'node:http';
import { downloadSchema, problemSchema, subscriptionSchema } from '@reelpipe/contracts';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { route, type Route } from './route.ts';

/** The schemas that get a name, and so one type in a generated client. */
const NAMED = new Map<unknown, string>([
  [downloadSchema, 'Download'],
  [problemSchema, 'Problem'],
  [subscriptionSchema, 'Subscription'],
]);

export function openApiRoute(routes: Route[], basePath: string): Route {
  const self: Route = route({
    name: 'getOpenApi',
    summary: 'This document',
    method: 'get',
    path: '/api/openapi.json',
    reply: z.looseObject({}),
    handle: () => document,
  });
  const paths = [...Map.groupBy([...routes, self], ({ path }) => path.replace(/:(\w+)/g, '{$1}'))].map(
    ([path, ofPath]) => [path, Object.fromEntries(ofPath.map((each) => [each.method, operation(each)]))] as const,
  );
  const document = {
    openapi: '3.1.0',
    info: { title: 'Reelpipe', version: manifest.version, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: basePath || '/' }],
    security: [{ bearer: [] }],
    paths: Object.fromEntries(paths),
    components: {
      schemas: Object.fromEntries([...NAMED].map(([schema, name]) => [name, jsonSchema(schema as z.ZodType, schema)])),
      securitySchemes: {
        bearer: {
          type: 'http',
          scheme: 'bearer',
          description: 'The password or an API token, when a password is set.',
        },
      },
    },
  };
  return self;
}

function operation({
  name,
  summary,
  method,
  access,
  params,
  query,
  body,
  status,
  otherStatuses,
  reply,
  sends,
}: Route): object {
  const content = reply
    ? contentOf({ 'application/json': reply })
    : sends && Object.fromEntries(sends.map((type) => [type, {}]));
  const statuses = [status, ...(otherStatuses ?? []), ...(reply && method === 'get' ? [304] : [])];
  return {
    operationId: name,
    summary,
    security: access === 'anyone' ? [] : undefined,
    parameters: [...parameters('path', params), ...parameters('query', query)],
    requestBody: body && { required: true, content: contentOf(body) },
    responses: {
      ...Object.fromEntries(
        statuses.map((code) => [code, { description: STATUS_CODES[code], content: code < 300 ? content : undefined }]),
      ),
      default: {
        description: 'A refusal or a failure',
        content: contentOf({ 'application/problem+json': problemSchema }),
      },
    },
  };
}

function parameters(place: 'path' | 'query', fields: z.ZodObject | undefined): object[] {
  const { properties = {}, required = [] } = fields ? jsonSchema(fields) : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

const contentOf = (schemas: Record<string, z.ZodType>): object =>
  Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema: jsonSchema(schema) }]));

/** As `input`, a reply's schema allows more fields, which a later release may add. */
function jsonSchema(schema: z.ZodType, inFull?: unknown): z.core.JSONSchema.BaseSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io: 'input',
    override({ zodSchema, jsonSchema: node }) {
      const name = zodSchema !== inFull && NAMED.get(zodSchema);
      if (!name) return;
      for (const key of Object.keys(node)) Reflect.deleteProperty(node, key);
      node.$ref = `#/components/schemas/${name}`;
    },
  });
  return converted;
}
