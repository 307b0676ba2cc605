// Downloads the links in its arguments, for a test that kills it meanwhile.
import { resolve } from 'node:path';
import { NO_FACTS, DEFAULT_OPTIONS } from '@reelpipe/contracts';
import { createLogger, mediaSettings, readSettings } from '@reelpipe/runtime';
import { createMedia } from '../../src/index.ts';

const settings = readSettings(mediaSettings, { REELPIPE_ALLOW_HOSTS: '127.0.0.1' });
const media = await createMedia({ settings, logger: createLogger('test', 'error') });
const request = { options: DEFAULT_OPTIONS, cookies: null, signal: new AbortController().signal };
const rest = { poster: null, spaceBytes: 1e12, lastAttempt: false, onProgress() {}, onFetched() {} };

await Promise.all(
  process.argv.slice(2).map(async (url, index) => {
    const { info } = await media.discover({ ...request, url, item: null });
    await media.produce({ ...request, ...rest, info, facts: NO_FACTS, folder: resolve(`run-${index}`) });
  }),
);
