import type { Options } from '@reelpipe/contracts';
import type { FfmpegJob } from '../ffmpeg.ts';
import { imageInput, mediaInput } from '../input-limits.ts';
import type { Stream } from '../source/probe.ts';
import { encodedSize, type VideoPlan } from './plan.ts';

type AudioFormat = Options['audioFormat'];
type Input = FfmpegJob['inputs'][number];

export const TAGS_FILE = 'tags.txt';
export const AUDIO_TAGS_FILE = 'audio-tags.txt';
export const POSTER_FILE = 'poster.jpg';
const POSTER_SIDE = 1280;

const words = (line: string): string[] => line.split(' ');
const fetched = (file: string, ...args: string[]): Input => ({ file, args: [...mediaInput(), ...args] });
const tags = (file: string): Input => ({ file, args: ['-f', 'ffmetadata'] });

// Surround sound is mixed down to stereo, and mono stays mono.
const AT_MOST_STEREO = 'aformat=channel_layouts=mono|stereo';
const SOUND_ENCODERS: Record<AudioFormat, string[]> = {
  mp3: words(`-c:a libmp3lame -q:a 2 -af ${AT_MOST_STEREO}`),
  m4a: words(`-c:a aac -b:a 192k -af ${AT_MOST_STEREO}:sample_rates=44100|48000`),
  opus: words(`-c:a libopus -b:a 128k -af ${AT_MOST_STEREO}`),
};

/** ffmpeg has already turned the picture upright when these filters see it. */
function pictureFilters(stream: Stream, [width, height]: [number, number]): string {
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

export function videoJob({ container, picture, sound, maxHeight }: VideoPlan): FfmpegJob {
  const files = [...new Set([picture.stream.file, sound?.stream.file ?? picture.stream.file])];
  const map = ({ file, index }: Stream): string[] => ['-map', `${files.indexOf(file)}:${index}`];
  const encodePicture = [
    ...['-vf', `${pictureFilters(picture.stream, encodedSize(picture.stream, maxHeight))},format=yuv420p`],
    // Every frame keeps its own time, so a varying rate is neither padded nor thinned.
    ...words('-c:v libx264 -preset veryfast -crf 21 -fps_mode vfr -enc_time_base:v 1:90000'),
  ];
  // Apple's players know HEVC only by this tag.
  const copyPicture = words(`-c:v copy${picture.stream.codec === 'hevc' && container === 'mp4' ? ' -tag:v hvc1' : ''}`);
  return {
    inputs: [...files.map((file) => fetched(file, '-fflags', '+genpts')), tags(TAGS_FILE)],
    args: [
      ...map(picture.stream),
      ...(picture.copy ? copyPicture : encodePicture),
      ...(sound ? [...map(sound.stream), ...(sound.copy ? ['-c:a', 'copy'] : SOUND_ENCODERS.m4a)] : []),
      ...['-map_metadata', String(files.length)],
      ...(container === 'mp4' ? ['-movflags', '+faststart'] : []),
    ],
    output: `video.${container}`,
  };
}

export interface AudioSource {
  file: string;
  index: number;
  copy: boolean;
}

export function audioJob({ file, index, copy }: AudioSource, format: AudioFormat, hasPoster: boolean): FfmpegJob {
  // Ogg holds its cover in a tag.
  const cover = hasPoster && format !== 'opus';
  return {
    inputs: [
      fetched(file),
      tags(AUDIO_TAGS_FILE),
      ...(cover ? [{ file: POSTER_FILE, args: ['-f', 'jpeg_pipe'] }] : []),
    ],
    args: [
      ...words(`-map 0:${index} -map_metadata 1 -map_metadata:s:a -1`),
      ...(copy ? ['-c:a', 'copy'] : SOUND_ENCODERS[format]),
      ...(cover
        ? [...words('-map 2 -c:v copy -disposition:v attached_pic -metadata:s:v'), 'comment=Cover (front)']
        : []),
      // Windows and many car stereos cannot read ID3v2.4.
      ...{ mp3: ['-id3v2_version', '3'], m4a: ['-movflags', '+faststart'], opus: [] }[format],
    ],
    output: `audio.${format}`,
  };
}

/** Encodes the first sound stream of a file that is still arriving. */
export const headStartJob = (format: AudioFormat): FfmpegJob => ({
  inputs: [{ file: 'pipe:0', args: mediaInput('pipe') }],
  args: ['-map', '0:a:0', '-map_metadata', '-1', ...SOUND_ENCODERS[format]],
  output: `head-start.${format}`,
});

const POSTER_ARGS = words('-frames:v 1 -update 1 -q:v 4 -pix_fmt yuvj420p -map_metadata -1');
const FIT_POSTER = `scale='min(iw,${POSTER_SIDE})':'min(ih,${POSTER_SIDE})':force_original_aspect_ratio=decrease`;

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
