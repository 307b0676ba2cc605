import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { factsOf, optionsSchema } from '@reelpipe/contracts';
import { createLogger, mediaSettings, readSettings } from '@reelpipe/runtime';
import { startSite } from '@reelpipe/testkit';
import { createMedia } from '../src/index.ts';
import { interpreterOf } from '../src/ytdlp/program.ts';
import { cleanUps } from './clean-ups.ts';

export const run = promisify(execFile);

export const H264 = '-c:v libx264 -preset ultrafast -pix_fmt yuv420p';
/** ffmpeg's inputs for a picture and a tone. */
export const film = (seconds = 1, size = '160x90') =>
  `-f lavfi -i testsrc2=s=${size}:r=30:d=${seconds} -f lavfi -i sine=d=${seconds}:r=48000`;

/** By default its name has characters that yt-dlp would expand. */
export async function tempFolder(prefix = 'reelpipe-test %(id)s $HOME-') {
  const folder = await mkdtemp(join(tmpdir(), prefix));
  cleanUps.push(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function serve(handler, server = createServer(), host = '127.0.0.1', port = 0) {
  await once(server.on('request', handler).listen(port, host), 'listening');
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://${host}:${server.address().port}`;
}

export async function openSite(kinds = {}) {
  const site = await startSite({ kinds });
  cleanUps.push(site.close);
  return site;
}

/** The real media layer, for links relative to `origin`. */
export async function openMedia(origin, env = {}, needs = {}) {
  const settings = readSettings(mediaSettings, { REELPIPE_ALLOW_HOSTS: '127.0.0.1', REELPIPE_ENCODERS: '2', ...env });
  const media = await createMedia({ settings, logger: createLogger('test', 'error'), ...needs });
  cleanUps.push(() => media.close());
  const basics = ({ options = {}, cookies = null, signal = new AbortController().signal }) => ({
    options: optionsSchema.parse(options),
    cookies,
    signal,
  });

  const discover = (link, request = {}) =>
    media.discover({ item: null, ...request, ...basics(request), url: new URL(link, origin).href });

  const describe = (link, request = {}) =>
    media.describe({ item: null, ...request, ...basics(request), url: new URL(link, origin).href });

  async function produce({ info, guessed = [], ...said }, request = {}) {
    const facts = factsOf({ ...said, ...Object.fromEntries(guessed.map((name) => [name, null])) });
    const folder = request.folder ?? (await tempFolder());
    const quiet = { poster: null, spaceBytes: 1e12, lastAttempt: false, onProgress() {}, onFetched() {} };
    const product = await media.produce({ ...quiet, facts, ...request, ...basics(request), info, folder });
    return { ...product, path: (file) => join(folder, file) };
  }

  /** One attempt, as a worker makes it. */
  async function download(link, request = {}) {
    const video = await discover(link, request);
    const poster = video.posterUrl && (await media.fetchPoster(video.posterUrl, basics(request).signal));
    return produce(video, { poster, ...request });
  }

  return { media, discover, describe, produce, download };
}

/** A server of scripted extractor results, and the setting that makes yt-dlp read them. */
export async function openScripts() {
  const scripts = [];
  const origin = await serve((req, res) => res.end(JSON.stringify(scripts[Number(req.url.split('/').at(-1))])));
  return {
    env: { REELPIPE_YTDLP_ARGS: `--plugin-dirs "${join(import.meta.dirname, 'plugins')}"` },
    script: (result) => `${origin}/scripted/${scripts.push(result) - 1}`,
  };
}

/** A file as ffprobe sees it after decoding every frame. */
export async function examine(path) {
  const args = ['-v', 'error', '-of', 'json', '-count_frames', '-show_streams', '-show_format', '-show_chapters', path];
  const { streams, format, chapters } = JSON.parse((await run('ffprobe', args, { maxBuffer: 1e7 })).stdout);
  const picture = streams.find((stream) => stream.codec_type === 'video' && !stream.disposition.attached_pic);
  const sound = streams.find((stream) => stream.codec_type === 'audio');
  const bytes = await readFile(path);
  return {
    picture,
    sound,
    cover: streams.find((stream) => stream.disposition.attached_pic),
    frames: Number(picture?.nb_read_frames),
    seconds: Number(format.duration),
    tags: { ...sound?.tags, ...format.tags },
    chapters: chapters.map((chapter) => [Number(chapter.start_time), chapter.tags?.title]),
    isIndexFirst: bytes.includes('moov') && bytes.indexOf('moov') < bytes.indexOf('mdat'),
  };
}

async function ffmpegOutput(path, args) {
  return (await run('ffmpeg', ['-v', 'error', '-i', path, ...args.split(' '), '-'], { encoding: 'buffer' })).stdout;
}

/** Equal for two files when one's picture is a copy of the other's. */
export const pictureHash = async (path) => String(await ffmpegOutput(path, '-map 0:v:0 -fps_mode passthrough -f md5'));

/** Equal for two files that decode to the same samples. */
export const soundHash = async (path) => String(await ffmpegOutput(path, '-map 0:a -c:a pcm_f32le -f md5'));

/** The first frame as it is shown, shrunk to a few RGB pixels. */
export const firstPixels = async (path, size = '1:1') => [
  ...(await ffmpegOutput(path, `-frames:v 1 -vf scale=${size}:flags=area -pix_fmt rgb24 -f rawvideo`)),
];

/** The `answer` that a script leaves, run by the Python that the installed yt-dlp is in. */
export async function python(script) {
  const program = (await run('which', ['yt-dlp'])).stdout.trim();
  const whole = `import json, sys\nsys.path.insert(0, sys.argv[1])\n${script}\nprint(json.dumps(answer))`;
  return JSON.parse((await run(await interpreterOf(program), ['-c', whole, program], { maxBuffer: 1e8 })).stdout);
}
