// LAME uses one core, so a long MP3 is the last thing that a download waits for.
import { open, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runFfmpeg, type FfmpegJob, type FfmpegRun, type Written } from '../ffmpeg.ts';
import type { Reaper } from '../reaper.ts';
import { ArrivingFile } from '../source/arriving.ts';
import type { Stream } from '../source/probe.ts';
import type { Tools } from '../tools.ts';
import type { Loan } from './encoders.ts';
import { headStartJob, secondHalfJob } from './jobs.ts';
import { findSeam, framesOf, joinAt, type Frames } from './mp3-seam.ts';

/** For less, starting a second encoder costs what it gains. */
const MIN_SECONDS_LEFT = 60;
const POLL_MS = 100;
/** Over a half, since the second encoder must first decode all that it skips. */
const FIRST_SHARE = 0.55;

/**
 * Runs the head start for an MP3, and answers with the time that it reached. Once the source has `arrived`, an idle
 * encoder takes the second half of what is left. The first is stopped only when the two are known to fit together.
 */
export async function encodeInHalves(tools: Tools, run: FfmpegRun, arrived: Promise<Stream>): Promise<number> {
  const { folder, signal } = run;
  const made = { first: 0, second: 0 };
  const countAs =
    (half: keyof typeof made, from: number) =>
    ({ seconds, bytes }: Written): void => {
      made[half] = Math.max(0, seconds - from);
      run.onWritten?.({ seconds: made.first + made.second, bytes });
    };
  await using first = await GrowingMp3.start(tools.reaper, headStartJob('mp3'), {
    ...run,
    onWritten: countAs('first', 0),
  });
  const firstAlone = async (): Promise<number> => (await first.done).seconds;

  const sound = await Promise.race([arrived, first.done.then(() => null)]);
  const { value: frame } = await first.frames().next();
  if (!sound || !frame) return await firstAlone();
  const secondsLeft = (): number => (first.isRunning ? sound.timeline.filled - made.first : 0);
  let loan: Loan | null = null;
  while (!loan && secondsLeft() > MIN_SECONDS_LEFT) {
    // The wait comes first, so that the video gets its encoder.
    await sleep(POLL_MS, undefined, { signal });
    loan = tools.encoders.borrow();
  }
  if (!loan) return await firstAlone();
  using lent = new DisposableStack();
  lent.use(loan);

  const middle = made.first + secondsLeft() * FIRST_SHARE;
  const lead = Math.round((middle * frame.sampleRate) / frame.samples);
  await using second = await GrowingMp3.start(
    tools.reaper,
    secondHalfJob(sound.file, frame.sampleRate, lead * frame.samples),
    { folder, signal: AbortSignal.any([signal, loan.recalled]), onWritten: countAs('second', middle) },
  );
  void second.ended.then(() => lent.dispose());
  const seam = await findSeam(first.frames(), second.frames(), lead);
  if (!seam || loan.recalled.aborted) return await second.stop().then(firstAlone);

  // The second goes on in the first one's turn, which cannot be recalled.
  lent.dispose();
  await first.stop();
  const { seconds } = await second.done;
  await joinAt(seam, first.path, second.path, lead);
  return seconds;
}

/** An MP3 that ffmpeg is writing. */
class GrowingMp3 implements AsyncDisposable {
  readonly path: string;
  readonly done: Promise<Written>;
  /** However it ends. */
  readonly ended: Promise<void>;
  readonly #stop = new AbortController();
  readonly #end = new AbortController();
  readonly #file: ArrivingFile;

  private constructor(reaper: Reaper, job: FfmpegJob, run: FfmpegRun, file: FileHandle) {
    this.path = join(run.folder, job.output);
    this.#file = new ArrivingFile(this.path, file, false, { fetched: this.#end.signal, signal: this.#stop.signal });
    this.done = runFfmpeg(reaper, job, { ...run, signal: AbortSignal.any([run.signal, this.#stop.signal]) });
    this.ended = Promise.allSettled([this.done]).then(() => this.#end.abort());
  }

  static async start(reaper: Reaper, job: FfmpegJob, run: FfmpegRun): Promise<GrowingMp3> {
    // Opening it empties what an earlier attempt left.
    return new GrowingMp3(reaper, job, run, await open(join(run.folder, job.output), 'w+'));
  }

  get isRunning(): boolean {
    return !this.#end.signal.aborted;
  }

  /** From the first, each as soon as it is written. */
  frames(): Frames {
    return framesOf(this.#file.readFrom(0));
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.ended;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
    await this.#file[Symbol.asyncDispose]();
  }
}
