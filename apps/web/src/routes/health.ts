import { setTimeout as sleep } from 'node:timers/promises';
import { healthSchema, readinessSchema } from '@reelpipe/contracts';
import { unavailable } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import type { Services } from '../services.ts';

/** A server that is slower than this to answer counts as away. */
const PATIENCE_MS = 3000;

export const healthRoutes = ({ data, storage, pipeline }: Services): Route[] => [
  route({
    name: 'getHealth',
    summary: 'The process is alive',
    method: 'get',
    path: '/healthz',
    access: 'anyone',
    reply: healthSchema,
    handle: () => ({ status: 'ok' as const }),
  }),
  route({
    name: 'getReadiness',
    summary: 'It can take links, list downloads and serve media. A 503 names the servers that are away.',
    method: 'get',
    path: '/readyz',
    access: 'anyone',
    reply: readinessSchema,
    async handle() {
      const [{ mongodb, redis }, s3] = await Promise.all([data.health(), answers(storage.ping())]);
      const needed = { RabbitMQ: pipeline.connected, MongoDB: mongodb, 'the S3 service': s3 };
      const away = Object.entries(needed).flatMap(([name, isThere]) => (isThere ? [] : name));
      if (away.length > 0) throw unavailable(new Intl.ListFormat('en', { type: 'disjunction' }).format(away));
      return { status: redis ? ('ok' as const) : ('degraded' as const) };
    },
  }),
];

const answers = (call: Promise<unknown>): Promise<boolean> =>
  Promise.race([call.then(() => true), sleep(PATIENCE_MS, false, { ref: false })]).catch(() => false);
