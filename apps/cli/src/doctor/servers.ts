import { DOWNLOADS_LAYOUT } from '@reelpipe/contracts';
import { openData } from '@reelpipe/data';
import { connect } from '@reelpipe/pipeline';
import { createLogger, readSettings, serverSettings, type ServerSettings } from '@reelpipe/runtime';
import { openStorage } from '@reelpipe/storage';
import { openApi } from '../api.ts';
import { countOf } from '../output.ts';
import { hasServers, notRunning } from '../running-settings.ts';
import { check, type Finding } from './finding.ts';

const fixFor = (settings: string, log: string): string =>
  `Check that it runs, and the address and password in ${settings}. Under \`reelpipe up\`, its log is logs/${log}.log in REELPIPE_HOME.`;

export async function checkServers(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  if (!hasServers(env)) return [{ name: 'servers', state: 'problem', detail: 'not running', fix: notRunning() }];
  let settings: ServerSettings;
  try {
    settings = readSettings(serverSettings, env);
  } catch (error) {
    return [{ name: 'servers', state: 'problem', detail: 'a setting is wrong', fix: (error as Error).message }];
  }
  const data = openData({ settings, logger: createLogger('doctor', 'silent') });
  const broker = connect({ ...DOWNLOADS_LAYOUT, url: settings.amqpUrl });
  const status = broker.status();
  const findings = await Promise.all([
    check('RabbitMQ', `${fixFor('REELPIPE_AMQP_URL', 'rabbitmq')} It needs the consistent-hash plugin.`, async () => {
      const failed = (await status).steps.reduce((sum, step) => sum + step.failed, 0);
      if (!broker.connected) throw new Error('A memory or disk alarm blocks it.');
      return failed > 0 ? `answers, with ${countOf(failed, 'message')} for \`reelpipe failed list\`` : 'answers';
    }),
    check('MongoDB', fixFor('REELPIPE_MONGODB_URL', 'mongodb'), () => data.backup.collections().then(() => 'answers')),
    check('Redis', fixFor('REELPIPE_REDIS_URL', 'redis'), () => data.cache.isWhole().then(() => 'answers')),
    check('S3', fixFor('REELPIPE_S3_URL and its keys', 'minio'), async () => {
      await openStorage(settings).ping();
      return 'answers';
    }),
    check('workers', 'Run `reelpipe worker`, or raise REELPIPE_WORKERS. Check REELPIPE_STEPS.', async () => {
      const seen = await status.catch(() => null);
      if (!seen) return { state: 'warning', detail: 'unknown without RabbitMQ' };
      const idle = seen.steps.filter(({ name }) => !seen.workers.some(({ steps }) => steps.includes(name)));
      if (idle.length > 0) throw new Error(`No worker runs ${idle.map(({ name }) => name).join(', ')}.`);
      return seen.workers.map(({ id }) => id).join(', ');
    }),
    checkWeb(),
  ]);
  await Promise.all([broker.close(), data.close()]);
  return findings;
}

/** A warning at most: a machine that only works has no web app. */
async function checkWeb(): Promise<Finding> {
  const finding = await check('web app', 'If it runs on another machine, set REELPIPE_URL.', async () => {
    const api = await openApi({});
    await api.call('/readyz');
    return api.address;
  });
  return finding.state === 'ok' ? finding : { ...finding, state: 'warning' };
}
