import type { Options } from '@reelpipe/contracts';
import { clockArgs } from '../excerpt/copy.ts';
import type { FfmpegJob } from '../ffmpeg.ts';
import { imageInput, mediaInput, subtitleInput } from '../input-limits.ts';
import { containerLanguage, UNKNOWN_LANGUAGE } from '../languages.ts';
import type { Stream } from '../source/probe.ts';
import { cutting, type Span } from './clip.ts';
import { encodedSize, type VideoPlan } from './plan.ts';

type AudioFormat = Options['audioFormat'];
type Input = FfmpegJob['inputs'][number];

export const tagFileOf = (output: string): string => `${output}.tags.txt`;
export const POSTER_FILE = 'poster.jpg';
const POSTER_SIDE = 1280;

const words = (line: string): string[] => line.split(' ');
const fetched = (file: string, ...args: string[]): Input => ({
  file,
  args: [...mediaInput(), ...clockArgs(file), ...args],
});
const tags = (output: string): Input => ({ file: tagFileOf(output), args: ['-f', 'ffmetadata'] });

/** ffmpeg would size every block like the first frame, of which a cut can leave too few samples to be valid. */
export const FLAC_ENCODER = 'flac -frame_size 4096';

const SOUND_ENCODERS: Record<AudioFormat, string> = {
  mp3: 'libmp3lame -q:a 2',
  m4a: 'aac -b:a 192k',
  opus: 'libopus -b:a 128k',
  flac: FLAC_ENCODER,
};

function encodeSound(format: AudioFormat, clip: Span | null, ...lastFilters: string[]): string[] {
  // Surround sound is mixed down to stereo, and mono stays mono.
  const shape = `aformat=channel_layouts=mono|stereo${format === 'm4a' ? ':sample_rates=44100|48000' : ''}`;
  return [
    '-c:a',
    ...words(SOUND_ENCODERS[format]),
    '-af',
    [...cutting(clip, 'a').filters, shape, ...lastFilters].join(),
  ];
}

export const PICTURE_FORMAT = 'format=yuv420p:color_ranges=tv';
export const PICTURE_ENCODER = '-c:v libx264 -preset veryfast -crf 21';

/** ffmpeg has already turned the picture upright when these filters see it. */
export function pictureFilters(stream: Stream, [width, height]: [number, number]): string {
  const colours = stream.isHdr
    ? ':out_transfer=bt709:out_primaries=bt709:out_color_matrix=bt709:intent=perceptual'
    : '';
  return [
    ...(stream.isInterlaced ? ['bwdif=mode=send_frame'] : []),
    // Tone mapping is slow, so it comes after shrinking.
    ...(stream.isHdr ? [`scale=${width}:${height}`] : []),
    `scale=${width}:${height}${colours}`,
    'setsar=1',
  ].join();
}

/** Names each track's language, marks the main sound as the one to play, and says how subtitles are written. */
function trackArgs({ container, sounds, subtitles }: VideoPlan): string[] {
  const language = (type: string, { language: code }: Stream, index: number): string[] =>
    code === UNKNOWN_LANGUAGE ? [] : [`-metadata:s:${type}:${index}`, `language=${containerLanguage(code, container)}`];
  const subtitleCodec = ({ codec }: Stream): string => {
    if (container === 'mp4') return codec === 'mov_text' ? 'copy' : 'mov_text';
    return codec === 'mov_text' ? 'subrip' : 'copy';
  };
  return [
    ...sounds.flatMap(({ stream }, index) => [
      ...language('a', stream, index),
      ...[`-disposition:a:${index}`, index === 0 ? '+default' : '-default'],
    ]),
    ...subtitles.flatMap((stream, index) => [...language('s', stream, index), `-c:s:${index}`, subtitleCodec(stream)]),
    // Styled subtitles come with their fonts.
    ...(container === 'mkv' && subtitles.length > 0 ? ['-map', '0:t?'] : []),
  ];
}

export function videoJob(plan: VideoPlan, clip: Span | null): FfmpegJob {
  const { container, picture, sounds, subtitles, maxHeight } = plan;
  const streams = [picture.stream, ...sounds.map(({ stream }) => stream), ...subtitles];
  const files = [...new Set(streams.map(({ file }) => file))];
  const map = ({ file, index }: Stream): string[] => ['-map', `${files.indexOf(file)}:${index}`];
  const output = `video.${container}`;
  const cut = cutting(clip);
  const filters = [...cut.filters, pictureFilters(picture.stream, encodedSize(picture.stream, maxHeight))];
  const encodePicture = [
    ...['-vf', `${filters.join()},${PICTURE_FORMAT}`],
    // Every frame keeps its own time, so a varying rate is neither padded nor thinned.
    ...words(`${PICTURE_ENCODER} -fps_mode vfr -enc_time_base:v 1:90000`),
  ];
  // Apple's players know HEVC only by this tag.
  const copyPicture = words(`-c:v copy${picture.stream.codec === 'hevc' && container === 'mp4' ? ' -tag:v hvc1' : ''}`);
  return {
    inputs: [
      ...files.map((file) => fetched(file, ...(picture.copy ? ['-fflags', '+genpts'] : cut.input))),
      tags(output),
    ],
    args: [
      ...streams.flatMap(map),
      ...(picture.copy ? copyPicture : encodePicture),
      ...(sounds.every(({ copy }) => copy) ? ['-c:a', 'copy'] : encodeSound('m4a', clip)),
      ...trackArgs(plan),
      ...words(`-map_metadata ${files.length} -map_chapters ${files.length}`),
      ...(container === 'mp4' ? ['-movflags', '+faststart'] : []),
    ],
    output,
  };
}

const LOSSLESS = /^(pcm_\w+|flac|alac|ape|wavpack|tta|tak|truehd|mlp|wmalossless)$/;

export interface AudioSource {
  file: string;
  /** Unknown for a head start's file. */
  codec?: string;
  index: number;
  copy: boolean;
  clip: Span | null;
}

export function audioJob(source: AudioSource, format: AudioFormat, hasPoster: boolean): FfmpegJob {
  const { file, codec = '', index, copy, clip } = source;
  const output = `audio.${format}`;
  // Ogg holds its cover in a tag.
  const cover = hasPoster && format !== 'opus';
  return {
    inputs: [
      fetched(file, ...cutting(clip).input),
      tags(output),
      ...(cover ? [{ file: POSTER_FILE, args: ['-f', 'jpeg_pipe'] }] : []),
    ],
    args: [
      ...words(`-map 0:${index} -map_metadata 1 -map_chapters 1 -map_metadata:s:a -1`),
      ...(copy ? ['-c:a', 'copy'] : encodeSound(format, clip)),
      ...(cover
        ? [...words('-map 2 -c:v copy -disposition:v attached_pic -metadata:s:v'), 'comment=Cover (front)']
        : []),
      ...(format === 'm4a' ? ['-movflags', '+faststart'] : []),
      // Lossy sound decodes to floats, which FLAC would store in 24 bits at twice the size.
      ...(format === 'flac' && !copy && !LOSSLESS.test(codec) ? ['-sample_fmt', 's16'] : []),
    ],
    output,
  };
}

const FIRST_SOUND = words('-map 0:a:0 -map_metadata -1');
const ONLY_FRAMES = words('-id3v2_version 0');

/** Encodes the first sound stream of a file that is still arriving. */
export const headStartJob = (format: AudioFormat): FfmpegJob => ({
  inputs: [{ file: 'pipe:0', args: mediaInput('pipe') }],
  args: [...FIRST_SOUND, ...encodeSound(format, null), ...(format === 'mp3' ? ONLY_FRAMES : [])],
  output: `head-start.${format}`,
});

/** Encodes what a head start's MP3 would hold after so many samples. They are counted, since no seek is that exact. */
export const secondHalfJob = (file: string, sampleRate: number, skipped: number): FfmpegJob => ({
  // New filters, for a sound that changes midway, would count from zero again. Without them it fails.
  inputs: [fetched(file, '-reinit_filter', '0')],
  args: [
    ...FIRST_SOUND,
    ...encodeSound('mp3', null, `aformat=r=${sampleRate}`, `atrim=start_sample=${skipped}`),
    ...ONLY_FRAMES,
  ],
  output: 'second-half.mp3',
});

export const subtitleJob = (file: string): FfmpegJob => ({
  inputs: [{ file, args: subtitleInput() }],
  args: ['-c:s', 'subrip'],
  output: 'converted.srt',
});

/** ffmpeg cannot decode TTML, and drops lines of SubRip that are not UTF-8, so those come out as they are. */
export function embeddedSubtitleJob({ file, index, codec }: Stream, output: string): FfmpegJob {
  const how = codec === 'ttml' ? 'copy -f data' : `${codec === 'subrip' ? 'copy' : 'subrip'} -f srt`;
  return { inputs: [fetched(file)], args: words(`-map 0:${index} -c:s ${how}`), output };
}

export const POSTER_ARGS = words('-frames:v 1 -update 1 -q:v 4 -pix_fmt yuvj420p -map_metadata -1');
export const FIT_POSTER = `scale='min(iw,${POSTER_SIDE})':'min(ih,${POSTER_SIDE})':force_original_aspect_ratio=decrease`;

export const imageJob = (file: string): FfmpegJob => ({
  inputs: [{ file, args: imageInput() }],
  args: ['-vf', FIT_POSTER, ...POSTER_ARGS],
  output: POSTER_FILE,
});

export const frameJob = (stream: Stream, atSeconds: number): FfmpegJob => ({
  inputs: [atSeconds > 0 ? fetched(stream.file, '-ss', atSeconds.toFixed(3)) : fetched(stream.file)],
  args: [
    ...[
      '-map',
      `0:${stream.index}`,
      '-vf',
      `${pictureFilters(stream, encodedSize(stream, POSTER_SIDE))},${FIT_POSTER}`,
    ],
    ...POSTER_ARGS,
  ],
  output: POSTER_FILE,
});
