import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { pipeline } from 'node:stream/promises';
import ffmpeg from 'fluent-ffmpeg';
import { badMedia, diskFull, interrupted, NO_SPACE, notInstalled } from './failures.ts';
import { lowerPriority, type Reaper } from './reaper.ts';

/** File names are relative to the folder that the job runs in. */
export interface FfmpegJob {
  inputs: { file: string; args: string[] }[];
  args: string[];
  output: string;
}

export interface Written {
  seconds: number;
  bytes: number;
}

export interface FfmpegRun {
  folder: string;
  signal: AbortSignal;
  /** What the input `pipe:0` reads. */
  stdin?: AsyncIterable<Buffer>;
  onWritten?: (written: Written) => void;
  /** Errors that fail the run, though ffmpeg reads past them. */
  failsOn?: RegExp;
}

const KEPT_ERROR_LINES = 8;

/** Runs ffmpeg at low priority, and answers with how much it wrote. */
export async function runFfmpeg(reaper: Reaper, job: FfmpegJob, run: FfmpegRun): Promise<Written> {
  const { folder, signal, stdin, onWritten } = run;
  signal.throwIfAborted();
  const command = ffmpeg({ cwd: folder });
  // Options are spread, since the library splits the members of an array at spaces.
  for (const { file, args } of job.inputs) command.input(file).inputOptions(...args);
  command.output(job.output).outputOptions(...job.args, '-nostdin', '-nostats', '-v', 'error', '-progress', 'pipe:2');

  const written: Written = { seconds: 0, bytes: 0 };
  const errorLines: string[] = [];
  // The library's own progress event would probe the input again.
  command.on('stderr', (line) => {
    const [, key, value] = /^(\w+)=\s*(\S*)$/.exec(line) ?? [];
    if (key === 'out_time_us') written.seconds = Math.max(written.seconds, Number(value) / 1e6 || 0);
    else if (key === 'total_size') written.bytes = Number(value) || 0;
    else if (key === 'progress') onWritten?.(written);
    else if (!key && line) errorLines.splice(0, errorLines.push(line) - KEPT_ERROR_LINES);
  });

  using cleanUp = new DisposableStack();
  let child: ChildProcessWithoutNullStreams | undefined;
  command.on('start', () => {
    child = (command as typeof command & { ffmpegProc: ChildProcessWithoutNullStreams }).ffmpegProc;
    if (child.pid === undefined) return;
    cleanUp.use(reaper.watch(child.pid, signal));
    lowerPriority(child.pid);
    // Whatever ends the feed early also shows in how ffmpeg ends, or in how much it wrote.
    if (stdin) pipeline(stdin, child.stdin).catch(() => undefined);
  });
  const failure = await new Promise<Error | null>((resolve) => {
    command.on('error', resolve).on('end', () => resolve(null));
    command.run();
  });

  signal.throwIfAborted();
  const details = errorLines.join('\n').slice(0, 2000);
  if (NO_SPACE.test(details)) throw diskFull(details);
  if (!failure && run.failsOn?.test(details)) throw badMedia(details);
  if (!failure) return written;
  if (child?.pid === undefined) throw notInstalled('ffmpeg', failure);
  // ffmpeg exits with 255 when it catches a signal.
  throw child.signalCode || child.exitCode === 255 ? interrupted('ffmpeg', details) : badMedia(details);
}
