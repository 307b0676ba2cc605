import { join } from 'node:path';
import { upgradeRecords } from '@reelpipe/backup';
import type { Command, WorkerDetails } from '@reelpipe/contracts';
import { openData } from '@reelpipe/data';
import { requireRightStore } from '@reelpipe/library';
import { createMedia } from '@reelpipe/media';
import type { Client } from '@reelpipe/pipeline';
import {
  backupSettings,
  createLogger,
  freeBytes,
  notifySettings,
  readSettings,
  runService,
  serverSettings,
  unusable,
  workerSettings,
} from '@reelpipe/runtime';
import { openStorage } from '@reelpipe/storage';
import { keepYtdlpCurrent, updateNow } from '@reelpipe/ytdlp-update';
import { runAsBatchWork } from './batch-policy.ts';
import { keepBackingUp } from './chores/daily-backup.ts';
import { keepLayingOut } from './chores/folder-layout.ts';
import { keepNotifying } from './chores/notifications.ts';
import { keepDispatching, sharedBandwidth } from './chores/queue.ts';
import { keepRefreshing } from './chores/refresh.ts';
import { keepAnsweringPreviews, keepCheckingSubscriptions } from './chores/subscriptions.ts';
import { keepSweeping } from './chores/sweep.ts';
import { downloadsPipeline } from './downloads-pipeline.ts';
import { Metrics } from './metrics.ts';
import { observe } from './observe.ts';
import { Recorder, withRoomForRecordings } from './recorder.ts';
import { Scratch } from './scratch.ts';
import type { Services } from './services.ts';
import { Waker } from './waker.ts';
import { webhooksPipeline } from './webhooks-pipeline.ts';

const mostOf = (scale: number | { max: number }): number => (typeof scale === 'number' ? scale : scale.max);

await runService(async () => {
  const servers = readSettings(serverSettings);
  const settings = readSettings(workerSettings);
  const backups = readSettings(backupSettings);
  const notify = readSettings(notifySettings);
  const { workerId, webhookUrl, webhookSecret } = settings;
  const logger = createLogger(workerId, settings.logLevel);
  await runAsBatchWork(logger);

  const scratch = new Scratch(join(settings.scratchDir, workerId));
  await scratch.prepare().catch(unusable('REELPIPE_SCRATCH_DIR'));
  if (settings.storageDir) await freeBytes(settings.storageDir).catch(unusable('REELPIPE_STORAGE_DIR'));
  const data = openData({ settings: servers, logger });
  const stopping = new AbortController();
  const media = await createMedia({ settings, logger, bandwidth: sharedBandwidth(data, stopping.signal) });
  await upgradeRecords(data, backups);
  const storage = openStorage(servers);
  await requireRightStore({ data, storage });
  const metrics = new Metrics();
  const broker = {
    url: servers.amqpUrl,
    workerId,
    graceMs: settings.drainSeconds * 1000,
    onWaiting: (err: Error) => logger.warn({ err }, 'Waiting for RabbitMQ'),
  };

  const webhooks = webhookUrl && webhookSecret ? await webhooksPipeline(webhookUrl, webhookSecret).run(broker) : null;
  const starting = Promise.withResolvers<Client<Command>>();
  const services: Services = {
    settings,
    logger,
    data,
    storage,
    media,
    scratch,
    metrics,
    wakeQueue: new Waker(),
    now: () => new Date(),
    updateYtdlp: () => updateNow({ settings, logger, signal: stopping.signal }),
    send: async (commands) => {
      if (commands.length > 0) await (await starting.promise).publish(commands);
    },
    sendWebhook: webhooks && ((webhook) => webhooks.publish(webhook)),
  };
  const recorder = new Recorder(services);
  const downloads = await downloadsPipeline(services, recorder).run({
    ...broker,
    steps: settings.steps,
    scale: {
      register: settings.scaleRegister,
      metadata: settings.scaleMetadata,
      download: withRoomForRecordings(settings),
      upload: settings.scaleUpload,
      cleanup: settings.scaleCleanup,
    },
    details: async (): Promise<WorkerDetails> => ({
      freeBytes: await freeBytes(scratch.root).catch(() => null),
      ytdlpVersion: media.ytdlpVersion(),
      maxConsumers: { metadata: mostOf(settings.scaleMetadata), download: mostOf(settings.scaleDownload) },
    }),
  });
  starting.resolve(downloads);
  observe(downloads, services);
  if (webhooks) observe(webhooks, services);
  await metrics.serve(settings, downloads);

  void keepDispatching(services, downloads, stopping.signal);
  void keepYtdlpCurrent({ settings, logger, signal: stopping.signal });
  void keepSweeping(services, recorder, downloads, webhooks, stopping.signal);
  void keepLayingOut(services, stopping.signal);
  if (backups.backupDaily) void keepBackingUp(services, backups, stopping.signal);
  const notifying = keepNotifying(services, notify, stopping.signal);
  const readingSites = settings.steps.includes('metadata')
    ? [keepCheckingSubscriptions, keepAnsweringPreviews, keepRefreshing].map((keep) => keep(services, stopping.signal))
    : [];
  logger.info({ steps: settings.steps }, 'Worker started');

  return async () => {
    stopping.abort();
    await Promise.all([downloads.stop(), notifying, ...readingSites]);
    await recorder.close();
    await Promise.all([webhooks?.stop(), media.close(), data.close()]);
    logger.info('Worker stopped');
  };
});
