import type { PipelineEvents, Runner } from '@reelpipe/pipeline';
import type { Services } from './services.ts';

type MessageEvent = PipelineEvents['completed'][0];

/** Turns a pipeline's events into log lines and step times. */
export function observe(runner: Pick<Runner<never>, 'on'>, { logger, metrics }: Services): void {
  const note = (outcome: string, { step, message, attempt, durationMs }: MessageEvent): object => {
    metrics.stepSeconds.observe({ step, outcome }, durationMs / 1000);
    const { id, downloadId = id } = message as { id?: string; downloadId?: string };
    return { downloadId, step, attempt, durationMs: Math.round(durationMs) };
  };
  runner
    .on('completed', (event) => logger.debug(note('completed', event), 'Step completed'))
    .on('postponed', (event) =>
      logger.debug({ ...note('postponed', event), reason: event.error.message }, 'Step postponed'),
    )
    .on('retrying', (event) =>
      logger.warn({ ...note('retrying', event), err: event.error }, 'Step will be tried again'),
    )
    .on('failed', (event) => logger.error({ ...note('failed', event), err: event.error }, 'Step failed'))
    .on('rejected', ({ error, ...event }) => logger.error({ ...event, err: error }, 'Message rejected'))
    .on('orphaned', (event) => logger.warn(event, "A message's worker is gone"))
    .on('scaled', (event) => logger.debug(event, 'Step scaled'))
    .on('connected', () => logger.info('RabbitMQ is back'))
    .on('disconnected', ({ error }) => logger.warn({ err: error }, 'RabbitMQ is away'))
    .on('warning', ({ error }) => logger.warn({ err: error }, 'The pipeline worked around an error'));
}
