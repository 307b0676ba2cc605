import { statusSchema, storageUseSchema, workerDetailsSchema } from '@reelpipe/contracts';
import { freeBytes } from '@reelpipe/runtime';
import { prometheusContentType } from 'prom-client';
import { route, type Route } from '../http/route.ts';
import type { Metrics } from '../metrics.ts';
import type { Services } from '../services.ts';

/** A worker of another release may describe itself differently. */
const workerDetails = workerDetailsSchema.catch({ freeBytes: null, ytdlpVersion: null });

export const operatorRoutes = ({ settings, data, pipeline }: Services, metrics: Metrics): Route[] => [
  route({
    name: 'getStatus',
    summary: 'Each step of the pipeline, summed over all workers, and the workers',
    method: 'get',
    path: '/api/status',
    reply: statusSchema,
    async handle() {
      const { steps, workers } = await pipeline.status();
      return statusSchema.parse({
        steps,
        workers: workers.map(({ details, ...worker }) => ({ ...worker, ...workerDetails.parse(details) })),
      });
    },
  }),
  route({
    name: 'getStorage',
    summary: 'The space that stored files take, and what is left',
    method: 'get',
    path: '/api/storage',
    reply: storageUseSchema,
    handle: async () => ({
      usedBytes: await data.downloads.storedBytes(),
      freeBytes: settings.storageDir ? await freeBytes(settings.storageDir).catch(() => null) : null,
    }),
  }),
  route({
    name: 'getMetrics',
    summary: 'Prometheus metrics',
    method: 'get',
    path: '/metrics',
    sends: ['text/plain'],
    async handle({ response }) {
      response.type(prometheusContentType).send(await metrics.text());
    },
  }),
];
