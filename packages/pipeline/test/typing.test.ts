import { join } from 'node:path';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { readmeExample } from './support/readme.ts';

const PRELUDE = `
  import { connect, end, pipeline, sendTo, type StepContext } from '@reelpipe/pipeline';
  import { z } from 'zod';
  const count = z.object({ n: z.number() });
  const label = z.object({ text: z.string() });
  const start = pipeline('p', count);
  const url = '';
`;

const ACCEPTED = [
  `start.step('a', ({ n }) => ({ text: n.toFixed() }), { output: label }).step('b', ({ text }) => void text.trim())`,
  `start.step('a', async ({ n }) => (n > 1 ? [{ text: '' }] : n ? end() : sendTo('a', { n })), { output: label })`,
  `start.step('a', async (_: { n: number }, { signal }: StepContext): Promise<void> => signal.throwIfAborted())`,
  `start.step('a', () => {}, { skip: ({ n }) => n > 1, onError: 'continue' }).step('b', () => {}, { sameWorkerAs: 'a' })`,
  `pipeline('p', z.string().transform(Number)).step('a', (n) => n.toFixed()).connect({ url }).publish(['1'])`,
  `start.step('a', ({ n }) => ({ kind: n ? 'x' : 'y' }), { output: z.object({ kind: z.enum(['x', 'y']) }) })`,
  `(await start.step('a', () => {}).run({ url, scale: { a: 2 } })).on('scaled', ({ to }) => to.toFixed())`,
];

const REFUSED = [
  [`start.step('a', () => ({ text: '' }))`, "'{ text: string; }' is not assignable"],
  [`start.step('a', async () => [{ text: 1 }], { output: label })`, "'number' is not assignable to type 'string'"],
  [`start.step('a', () => ({ text: '' }), { output: label }).step('b', ({ n }) => {})`, "Property 'n' does not exist"],
  [`start.step('a', (message: { text: string }) => {})`, "Property 'text' is missing"],
  [`start.step('a', () => {}, { output: label })`, "'void' is not assignable"],
  [`start.step('a', () => end(), { output: label, skip: () => true })`, "not assignable to type 'undefined'"],
  [`start.step('a', () => end(), { output: label, onError: 'continue' })`, `'"continue"' is not assignable`],
  [`start.step('a', () => {}, { orderBy: ({ id }) => id })`, "Property 'id' does not exist"],
  [`start.step('a', () => {}).step('b', () => {}, { sameWorkerAs: 'c' })`, `'"c"' is not assignable`],
  [`start.step('a', () => {}).run({ url, steps: ['b'] })`, `'"b"' is not assignable`],
  [`connect({ url, name: 'p', schema: count, steps: [] }).publish({ n: '' })`, "'string' is not assignable"],
  [`(await start.run({ url })).on('completed', ({ error }) => error)`, "Property 'error' does not exist"],
];

const sources = [readmeExample, ...[...ACCEPTED, ...REFUSED.map(([code]) => code)].map((code) => PRELUDE + code)];
const files = new Map(sources.map((source, index) => [source, join(import.meta.dirname, `case-${index}.ts`)]));
let program;

beforeAll(() => {
  const { config } = ts.readConfigFile(join(import.meta.dirname, '../../../tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, import.meta.dirname);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.find((source) => files.get(source) === path) ?? ts.sys.readFile(path);
  program = ts.createProgram([...files.values()], options, host);
});

function errorsIn(source) {
  const file = program.getSourceFile(files.get(source));
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))
    .join('\n');
}

test("the README's example compiles", () => expect(errorsIn(readmeExample)).toBe(''));

test.each(ACCEPTED)('the compiler accepts %s', (code) => expect(errorsIn(PRELUDE + code)).toBe(''));

test.each(REFUSED)('the compiler refuses %s', (code, error) => expect(errorsIn(PRELUDE + code)).toContain(error));
