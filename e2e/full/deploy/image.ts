import { cp, readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import dockerignore from '@balena/dockerignore';
import { CHECKOUT, cleanEnv } from '@reelpipe/testkit';
import { run } from './files.ts';

/** A Dockerfile's stages. Each gives the arguments of its instructions of one kind. */
async function readStages(file) {
  const text = (await readFile(join(CHECKOUT, file), 'utf8')).replace(/^#.*\n/gm, '').replaceAll('\\\n', '');
  return text
    .split(/^(?=FROM )/m)
    .filter((stage) => stage.trim())
    .map((stage) => (kind) => [...stage.matchAll(new RegExp(`^${kind} (.*)`, 'gm'))].map(([, args]) => args));
}

const envOf = (stage) =>
  Object.fromEntries(
    stage('ENV')
      .flatMap((line) => line.split(/\s+/))
      .map((pair) => pair.split('=')),
  );

/** What a container gets from the image that this Dockerfile describes. */
export async function describeImage(file) {
  const stage = (await readStages(file)).at(-1);
  const [entrypoint, command] = ['ENTRYPOINT', 'CMD'].map((kind) => JSON.parse(stage(kind).at(-1)));
  return { entrypoint, command, env: envOf(stage), user: stage('USER').at(-1) };
}

/** Runs the Dockerfile's first stage in `folder`, on what .dockerignore lets in. */
export async function buildApp(folder) {
  const [stage] = await readStages('docker/Dockerfile');
  const context = dockerignore({ ignorecase: false }).add(await readFile(join(CHECKOUT, '.dockerignore'), 'utf8'));
  for (const entry of await readdir(CHECKOUT, { recursive: true, withFileTypes: true })) {
    const path = relative(CHECKOUT, join(entry.parentPath, entry.name));
    if (entry.isFile() && !context.ignores(path)) await cp(join(CHECKOUT, path), join(folder, path));
  }
  const env = { ...outsideEnv(), ...envOf(stage), npm_config_prefer_offline: 'true' };
  for (const step of stage('RUN')) await run('sh', ['-c', step], { cwd: folder, env });
}

/** This machine's tools, with nothing of the checkout or of the test run that an image would lack. */
export function outsideEnv() {
  const kept = Object.entries(cleanEnv()).filter(([name]) => !/^(npm_|TURBO_|VITEST|NODE_(ENV|PATH)$)/.test(name));
  const folders = process.env.PATH.split(':').filter((folder) => !folder.includes('node_modules'));
  return { ...Object.fromEntries(kept), PATH: folders.join(':') };
}
