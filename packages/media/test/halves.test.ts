import { createReadStream, existsSync } from 'node:fs';
import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mediaFile } from '@reelpipe/testkit';
import { afterAll, expect, test } from 'vitest';
import { runFfmpeg } from '../src/ffmpeg.ts';
import { Encoders } from '../src/output/encoders.ts';
import { encodeInHalves } from '../src/output/halves.ts';
import { secondHalfJob } from '../src/output/jobs.ts';
import { findSeam, framesOf, joinAt } from '../src/output/mp3-seam.ts';
import { Reaper } from '../src/reaper.ts';
import { run, soundHash, tempFolder } from './harness.ts';

const reaper = new Reaper(await tempFolder());
afterAll(() => reaper.close());
const { signal } = new AbortController();

/** A folder that holds the sound as `source`, and what an MP3 made of it in one go decodes to. */
async function folderWith(recipe) {
  const folder = await tempFolder();
  await copyFile(await mediaFile(recipe), join(folder, 'source'));
  const shape = ['-af', 'aformat=channel_layouts=mono|stereo'];
  await run('ffmpeg', ['-i', 'source', ...shape, '-q:a', '2', '-id3v2_version', '0', 'whole.mp3'], { cwd: folder });
  return { folder, wholeHash: await soundHash(join(folder, 'whole.mp3')) };
}

const framesIn = (path) => framesOf(createReadStream(path, { highWaterMark: 1000 }));

async function halves(sound, { early = 0 } = {}) {
  const { folder, wholeHash } = await folderWith(['sound.m4a', `-f lavfi -i ${sound} -t 4.01`]);
  const [first, second, lead] = [join(folder, 'whole.mp3'), join(folder, 'second-half.mp3'), 20];
  const { sampleRate, samples } = (await framesIn(first).next()).value;
  await runFfmpeg(reaper, secondHalfJob('source', sampleRate, lead * samples - early), { folder, signal });
  return { first, second, lead, wholeHash, seam: await findSeam(framesIn(first), framesIn(second), lead) };
}

test.for([
  ['clicks in stereo', 'aevalsrc=random(0)*exp(-40*mod(t\\,0.13))|0.1*sin(2000*t):s=44100'],
  ['a tone', 'sine=r=48000'],
  ['silence', 'anullsrc'],
  ['telephone noise, in the shorter frames', 'anoisesrc=r=8000:seed=1'],
  ['stereo in the shorter frames', 'aevalsrc=random(0)-0.5|sin(900*t):s=22050'],
  ['surround sound at a rate that MP3 lacks', 'aevalsrc=random(0)/4|sin(900*t)/4:c=5.1:s=96000'],
])('halves that are joined decode to the very samples of an MP3 made in one go: %s', async ([, sound]) => {
  const { first, second, lead, seam, wholeHash } = await halves(sound);
  await joinAt(seam, first, second, lead);
  expect(await soundHash(first)).toBe(wholeHash);
});

test('halves that are one sample out of step have no seam', async () => {
  expect((await halves('anoisesrc=seed=1', { early: 1 })).seam).toBeNull();
});

/** Encodes 200 s, of which the first encoder gets a third, and the share `then` once the second has begun. */
async function encodeGated(then, meanwhile = () => undefined) {
  const { folder, wholeHash } = await folderWith(['sound.wav', '-f lavfi -i anoisesrc=d=200:r=16000:seed=1']);
  const source = await readFile(join(folder, 'source'));
  const [tools, gate] = [{ reaper, encoders: new Encoders(1) }, Promise.withResolvers()];
  async function* stdin() {
    yield source.subarray(0, source.length / 3);
    await gate.promise;
    yield source.subarray(source.length / 3, source.length * then);
    if (then < 1) await new Promise(() => undefined);
  }
  const arrived = Promise.resolve({ file: 'source', timeline: { filled: 200 } });
  const seconds = encodeInHalves(tools, { folder, signal, stdin: stdin() }, arrived);
  await expect.poll(() => existsSync(join(folder, 'second-half.mp3'))).toBe(true);
  using held = new DisposableStack();
  held.use(await meanwhile(tools.encoders));
  gate.resolve();

  expect(await seconds).toBeCloseTo(200, 0);
  expect(await soundHash(join(folder, 'head-start.mp3'))).toBe(wholeHash);
  return tools.encoders;
}

test('an idle encoder makes the end of an MP3, which the first never gets to, and is then idle again', async () => {
  expect((await encodeGated(0.98)).borrow()).not.toBeNull();
});

test('a job that waits gets the second encoder back, and the first finishes alone', async () => {
  await encodeGated(1, (encoders) => encoders.turn(false, signal));
});
