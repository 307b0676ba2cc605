import { LOOPBACK } from '../ports.ts';
import { USER, type Place, type Server } from './server.ts';

export async function minio({ secret, port }: Place): Promise<Server> {
  const address = `${LOOPBACK}:${await port('s3')}`;
  return {
    command: 'minio',
    args: ['server', '--quiet', '--address', address, 'data'],
    env: {
      MINIO_ROOT_USER: USER,
      MINIO_ROOT_PASSWORD: secret,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
      MINIO_CALLHOME_ENABLE: 'off',
    },
    // `live` and `ready` answer 200 while the storage is still starting.
    isReady: async () =>
      (await fetch(`http://${address}/minio/health/cluster`, { method: 'HEAD', signal: AbortSignal.timeout(5000) })).ok,
    settings: { REELPIPE_S3_URL: `http://${address}`, REELPIPE_S3_ACCESS_KEY: USER, REELPIPE_S3_SECRET_KEY: secret },
  };
}
