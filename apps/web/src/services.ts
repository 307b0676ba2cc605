import { DOWNLOADS_LAYOUT, type Command } from '@reelpipe/contracts';
import { openData, type Data } from '@reelpipe/data';
import { connect, type Client } from '@reelpipe/pipeline';
import type { Logger, ServerSettings, WebSettings } from '@reelpipe/runtime';
import { openStorage, type Storage } from '@reelpipe/storage';

export interface Services {
  settings: WebSettings;
  logger: Logger;
  data: Data;
  storage: Storage;
  pipeline: Client<Command>;
}

/** Returns at once. Each connects in the background, so the app can start before its servers. */
export function openServices(settings: WebSettings, servers: ServerSettings, logger: Logger): Services {
  const pipeline = connect({ url: servers.amqpUrl, ...DOWNLOADS_LAYOUT })
    .on('connected', () => logger.info('Connected to RabbitMQ'))
    .on('disconnected', ({ error }) => logger.warn({ err: error }, 'Waiting for RabbitMQ'))
    .on('warning', ({ error }) => logger.warn({ err: error }, 'The pipeline worked around a fault'));
  return { settings, logger, pipeline, data: openData({ settings: servers, logger }), storage: openStorage(servers) };
}

export async function closeServices({ pipeline, data }: Services): Promise<void> {
  await Promise.all([pipeline.close(), data.close()]);
}
