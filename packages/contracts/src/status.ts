import { z } from 'zod';

/** What a worker says of itself in its heartbeat. */
export const workerDetailsSchema = z.object({ freeBytes: z.number().nullable(), ytdlpVersion: z.string().nullable() });
export type WorkerDetails = z.infer<typeof workerDetailsSchema>;

export const statusSchema = z.object({
  steps: z.array(
    z.object({ name: z.string(), waiting: z.int(), running: z.int(), consumers: z.int(), failed: z.int() }),
  ),
  workers: z.array(workerDetailsSchema.extend({ id: z.string(), steps: z.array(z.string()) })),
});
export type Status = z.infer<typeof statusSchema>;
