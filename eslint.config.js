import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const APPS = ['web', 'worker', 'gallery', 'cli'];

/** Each library, and the one place that may import it. */
const OWNERS = {
  amqplib: 'packages/pipeline/src/**',
  mongodb: 'packages/data/src/**',
  ioredis: 'packages/data/src/**',
  minio: 'packages/storage/src/**',
  'fluent-ffmpeg': 'apps/worker/src/media/ffmpeg.ts',
  'yt-dlp-wrap': 'apps/worker/src/media/ytdlp-binary.ts',
};

function boundaries(files, more = []) {
  const patterns = [
    {
      regex: `^@reelpipe/(${APPS.join('|')})(/|$)|/apps/|^(\\.\\./){2,}(${APPS.join('|')})/src/`,
      message: 'Nothing imports an app. Move the shared code into a package.',
    },
    ...Object.entries(OWNERS)
      .filter(([, owner]) => owner !== files)
      .map(([name, owner]) => ({ regex: `^${name}(/|$)`, message: `Only ${owner} imports ${name}.` })),
    ...more,
  ];
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  globalIgnores(['**/dist/', '**/.angular/', '**/.turbo/']),
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['e2e/**', 'apps/gallery/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{apps,packages}/*/src/**/*.ts'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: ['tsconfig.json', 'apps/gallery/tsconfig.json'] } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, ignoreUsingDeclarations: true, argsIgnorePattern: '^_' },
      ],
    },
  },
  boundaries('{apps,packages}/*/src/**'),
  ...[...new Set(Object.values(OWNERS))].map((owner) => boundaries(owner)),
  boundaries('packages/pipeline/src/**', [{ regex: '^@reelpipe/', message: 'The pipeline is usable alone.' }]),
  boundaries('packages/contracts/src/**', [{ regex: '^node:', message: 'Contracts also run in a browser.' }]),
);
