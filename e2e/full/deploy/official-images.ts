// What the servers' official images add to a service's own command and settings, for the servers on this machine.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@reelpipe/testkit';
import { MongoClient } from 'mongodb';

export const OFFICIAL_IMAGES = {
  redis: () => ({}),

  async rabbitmq({ translate }) {
    const config = translate('/etc/rabbitmq/conf.d');
    await mkdir(config, { recursive: true });
    // The image's own file names a plugin that we leave off.
    await writeFile(join(config, '20-metrics.conf'), 'management_agent.disable_metrics_collector = true\n');
    const env = {
      HOME: '/var/lib/rabbitmq',
      RABBITMQ_MNESIA_BASE: '/var/lib/rabbitmq/mnesia',
      RABBITMQ_LOG_BASE: '/tmp',
      RABBITMQ_LOGS: '-',
      RABBITMQ_CONFIG_FILES: '/etc/rabbitmq/conf.d',
      RABBITMQ_ENABLED_PLUGINS_FILE: '/etc/rabbitmq/enabled_plugins',
      // These keep it on loopback, and apart from any other broker here.
      RABBITMQ_NODENAME: 'rabbit@localhost',
      RABBITMQ_DIST_PORT: String(await freePort()),
      ERL_EPMD_PORT: String(await freePort()),
      ERL_EPMD_ADDRESS: '127.0.0.1',
      ERL_AFLAGS: '-kernel inet_dist_use_interface {127,0,0,1}',
    };
    return { env };
  },

  mongo: ({ translate, environment }) => ({
    args: ['--auth', '--dbpath', '/data/db', '--bind_ip', '127.0.0.1', '--port', '27017', '--nounixsocket'],
    async initialise() {
      const pwd = await readFile(translate(environment.MONGO_INITDB_ROOT_PASSWORD_FILE), 'utf8');
      await using client = new MongoClient(translate('mongodb://mongodb:27017'));
      await client.db('admin').command({ createUser: environment.MONGO_INITDB_ROOT_USERNAME, pwd, roles: ['root'] });
    },
  }),
};
