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
  'fluent-ffmpeg': 'packages/media/src/ffmpeg.ts',
  'yt-dlp-wrap': 'packages/media/src/ytdlp-binary.ts',
};

const NO_RECORDS = {
  regex: '^@reelpipe/(data|library|storage|pipeline)$',
  message: 'The media engine knows no record.',
};
const NO_RULES = { regex: '^@reelpipe/(library|media)$', message: 'This package only reads and writes.' };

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
  {
    files: ['apps/*/src/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "MemberExpression[property.name='change']:matches([object.name='downloads'], [object.property.name='downloads'])",
          message: 'Only packages/library changes a download.',
        },
      ],
    },
  },
  boundaries('{apps,packages}/*/src/**'),
  boundaries('packages/data/src/**', [NO_RULES]),
  boundaries('packages/storage/src/**', [NO_RULES]),
  ...['**', 'ffmpeg.ts', 'ytdlp-binary.ts'].map((files) => boundaries(`packages/media/src/${files}`, [NO_RECORDS])),
  boundaries('packages/library/src/**', [
    { regex: '^@reelpipe/(media|pipeline)$', message: 'The rules run no tool and know no broker. The apps join them.' },
  ]),
  boundaries('packages/pipeline/src/**', [{ regex: '^@reelpipe/', message: 'The pipeline is usable alone.' }]),
  boundaries('packages/contracts/src/**', [{ regex: '^node:', message: 'Contracts also run in a browser.' }]),
);
