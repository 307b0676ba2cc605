import { addAbortListener } from 'node:events';
import { join } from 'node:path';
import { runFfmpeg, type FfmpegRun, type Written } from '../ffmpeg.ts';
import { get } from '../network/get.ts';
import { openGuard } from '../network/guard.ts';
import { ArrivingFile } from '../source/arriving.ts';
import { withIndexFirst } from '../source/index-first.ts';
import type { Stream } from '../source/probe.ts';
import type { Source } from '../source/source.ts';
import { headersFor } from '../source/manifest.ts';
import { isRanged, type Track } from '../source/track.ts';
import type { Tools } from '../tools.ts';
import type { MakeRequest } from '../types.ts';
import type { Format, Info } from '../ytdlp/info.ts';
import { encodeInHalves } from './halves.ts';
import { headStartJob } from './jobs.ts';

/** For less, the second pass that adds the tags costs what the early start gains. */
const MIN_SECONDS = 60;
/** Stands in for that where nothing states the length. */
const MIN_BYTES = 16e6;
const MAX_INDEX_BYTES = 32e6;
/** ffmpeg counts up to the start of its last frame, less the encoder's delay. */
const UNCOUNTED_SECONDS = 0.25;

/**
 * By the format to make, the codecs that are left to the ordinary path. Some may be copied. From a pipe, ffmpeg cannot
 * trim an MP3's padding. FLAC is quick to encode, and its depth depends on the source's codec.
 */
const NOT_FOR = { mp3: /^mp3/, m4a: /^(mp3|mp4a|aac|$)/, opus: /^(mp3|opus)/, flac: /^/ };

/**
 * Encodes the audio file while its sound is still arriving. It uses only an encoder that would stand idle, and any
 * failure just leaves the work to the ordinary path.
 */
export class HeadStart implements AsyncDisposable {
  onWritten: (written: Written) => void = () => undefined;
  readonly #tools: Tools;
  readonly #request: MakeRequest;
  readonly #stop = new AbortController();
  readonly #fetched = new AbortController();
  readonly #sound = Promise.withResolvers<Stream>();
  #file: string | null = null;
  #arriving: ArrivingFile | null = null;
  #result: Promise<{ output: string; seconds: number } | null> = Promise.resolve(null);

  constructor(tools: Tools, request: MakeRequest) {
    this.#tools = tools;
    this.#request = request;
  }

  /** Begins on this track if it holds sound that will need encoding. */
  offer(track: Track, { durationSeconds, section, formats }: Info): void {
    const { format, file, manifest } = track;
    const { media, audioFormat, clip, sponsorBlock } = this.#request.options;
    const isSoundOnly = ({ vcodec }: Format): boolean => vcodec === 'none';
    const hasTheSound = format.acodec !== 'none' && (isSoundOnly(format) || !formats.some(isSoundOnly));
    const isCut = clip !== null || section !== null || sponsorBlock === 'remove';
    if (this.#file || media === 'video' || !hasTheSound || isCut || NOT_FOR[audioFormat].test(format.acodec ?? ''))
      return;
    const seconds = manifest?.seconds ?? durationSeconds;
    if (seconds !== null && seconds < MIN_SECONDS) return;
    this.#file = file;
    this.#result = this.#encode(track, seconds === null ? MIN_BYTES : 0).catch(() => null);
  }

  /** The source has arrived, so the encoder no longer waits on the network. */
  fetched(): void {
    this.#fetched.abort();
  }

  /** The name of the encoded file, if it holds the sound that the source turned out to need. */
  async resultFor({ sound, otherSounds }: Source, signal: AbortSignal): Promise<string | null> {
    const isNeeded = sound?.file === this.#file && sound.codec !== 'mp3' && otherSounds.length === 0;
    if (isNeeded && (await this.#arriving?.wasReadRight()) && !signal.aborted) this.#sound.resolve(sound);
    else this.#stop.abort();
    // Node keeps a combined signal, and all that its listeners reach, for as long as it has a listener.
    using _listener = addAbortListener(signal, () => this.#stop.abort());
    const made = await this.#result;
    if (!made || !sound || this.#stop.signal.aborted) return null;
    return made.seconds > sound.timeline.filled - UNCOUNTED_SECONDS ? made.output : null;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await this.#result;
    await this.#arriving?.[Symbol.asyncDispose]();
  }

  async #encode({ file, format }: Track, leastBytes: number): Promise<{ output: string; seconds: number } | null> {
    const { folder, options } = this.#request;
    const [fetched, signal] = [this.#fetched.signal, AbortSignal.any([this.#request.signal, this.#stop.signal])];
    this.#arriving = await ArrivingFile.open(join(folder, file), leastBytes, { fetched, signal });
    if (!this.#arriving) return null;
    using loan = this.#tools.encoders.borrow();
    if (!loan) return null;
    using _listener = addAbortListener(fetched, () => loan.keep());
    const job = headStartJob(options.audioFormat);
    const run: FfmpegRun = {
      folder,
      signal: AbortSignal.any([signal, loan.recalled]),
      stdin: withIndexFirst(this.#arriving, (position) => this.#fetchEnd(format, position)),
      onWritten: (written) => this.onWritten(written),
    };
    const seconds =
      options.audioFormat === 'mp3'
        ? await encodeInHalves(this.#tools, run, this.#sound.promise)
        : (await runFfmpeg(this.#tools.reaper, job, run)).seconds;
    return { output: job.output, seconds };
  }

  async #fetchEnd(format: Format, position: number): Promise<Buffer> {
    if (!isRanged(format)) throw new Error('Only yt-dlp can ask this host.');
    await using guard = await openGuard(this.#tools.settings, this.#tools.bandwidth);
    const reply = await get(guard, format.url, {
      headers: { ...headersFor(format, format.url), range: `bytes=${position}-` },
      maxBytes: MAX_INDEX_BYTES,
      signal: AbortSignal.any([this.#stop.signal, this.#fetched.signal]),
    });
    if (!reply?.body) throw new Error('The host did not send the end of the file.');
    return reply.body;
  }
}
