import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings, storageSettings, webSettings, workerSettings } from '../src/index.ts';

const worker = (env) => readSettings(workerSettings, env);

test('a worker scales each step from 1 to 10, every second, a consumer for each message', () => {
  expect(worker({}).scaleDownload).toEqual({ min: 1, max: 10, intervalMs: 1000, messagesPerConsumer: 1 });
});

test('values are read as people write them', () => {
  expect(
    worker({
      REELPIPE_SCALE_DOWNLOAD: 'min=0, max=3',
      REELPIPE_SCALE_UPLOAD: ' 4 ',
      REELPIPE_STEPS: 'register, metadata',
      REELPIPE_MIN_FREE_SPACE: '1.5 gb',
      REELPIPE_MAX_FILE_SIZE: '2GiB',
      REELPIPE_LOG_LEVEL: 'DEBUG',
      REELPIPE_SITE_LIMIT: '',
    }),
  ).toMatchObject({
    scaleDownload: { min: 0, max: 3 },
    scaleUpload: 4,
    steps: ['register', 'metadata'],
    minFreeSpace: 1.5e9,
    maxFileSize: 2 ** 31,
    logLevel: 'debug',
    siteLimit: 8,
  });
});

test.each([
  ['REELPIPE_SITE_LIMIT', '0', 'a whole number from 1 to 1000'],
  ['REELPIPE_SCALE_DOWNLOAD', 'min=5,max=2', 'min at most max'],
  ['REELPIPE_SCALE_DOWNLOAD', 'most=2', 'messagesPerConsumer'],
  ['REELPIPE_STEPS', 'register,encode', 'register, metadata, download'],
  ['REELPIPE_STEPS', 'download', 'together'],
  ['REELPIPE_ALLOW_HOSTS', 'http://nas/videos', 'host:port'],
  ['REELPIPE_ALLOW_HOSTS', 'nas:99999', 'host:port'],
  ['REELPIPE_MIN_FREE_SPACE', 'lots', '500MB'],
  ['REELPIPE_WEBHOOK_SECRET', 'not base64!', 'whsec_'],
])('%s=%s is refused in one line that says what is allowed', (name, value, allowed) => {
  expect(() => worker({ [name]: value })).toThrow(new RegExp(`^${name} must .*${allowed}.*\\.$`));
});

test('a missing setting is named', () => {
  expect(() => readSettings(storageSettings, {})).toThrow(/^REELPIPE_S3_URL must be set to an address/);
  expect(() => worker({ REELPIPE_WEBHOOK_URL: 'https://example.com' })).toThrow(/^REELPIPE_WEBHOOK_SECRET must be set/);
});

test('a secret is read from NAME_FILE, as an editor saves it', () => {
  const folder = mkdtempSync(join(tmpdir(), 'reelpipe-settings-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'password');
  const password = (env) => readSettings(webSettings, { REELPIPE_PASSWORD_FILE: file, ...env }).password;
  expect(password).toThrow(/^REELPIPE_PASSWORD_FILE names a file that cannot be read/);
  writeFileSync(file, '\n');
  expect(password).toThrow(/^REELPIPE_PASSWORD_FILE names an empty file/);
  writeFileSync(file, '\uFEFFopen sesame\r\n');
  expect(password()).toBe('open sesame');
  expect(() => password({ REELPIPE_PASSWORD: 'other' })).toThrow(/both set/);
});
