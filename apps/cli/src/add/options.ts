import { optionsSchema, SPONSOR_CATEGORIES, type Options } from '@reelpipe/contracts';
import { InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import { liveOf, liveOptions, secondsOf, type LiveFlags } from './live.ts';

const { media, maxHeight, audioFormat, subtitles, sponsorBlock, sponsorCategories, clip } = optionsSchema.shape;

/** Each flag has its API field's name, so the parsed flags are the request's options. */
export const downloadOptions = (): Option[] => [
  new Option('--media <kind>', 'which files to make (default: both)').choices(media.unwrap().options),
  new Option('--max-height <pixels>', 'the largest picture, such as 720 (default: 1080)').argParser((text) =>
    checked(maxHeight, wholeNumber(text.replace(/p$/i, ''))),
  ),
  new Option('--audio-format <format>', 'of the audio file (default: mp3)').choices(audioFormat.unwrap().options),
  new Option('--split-chapters', 'also make one audio track for each chapter'),
  new Option('--keep-codecs', 'copy the picture, every sound track and subtitle, even if browsers cannot play them'),
  ...liveOptions(),
  new Option('--subtitles <languages>', 'such as en,pt-BR').argParser((text) =>
    checked(subtitles, text.split(/[\s,]+/).filter(Boolean)),
  ),
  new Option('--sponsor-block <mode>', "mark a YouTube video's sponsors, or remove them").choices(
    sponsorBlock.unwrap().unwrap().options,
  ),
  new Option('--sponsor-categories <names>', `of ${SPONSOR_CATEGORIES.join(', ')} (default: sponsor)`)
    .argParser((text) => checked(sponsorCategories, text.split(/[\s,]+/).filter(Boolean)))
    .implies({ sponsorBlock: 'mark' }),
  new Option('--clip <start-end>', 'keep only this part, such as 30-90.5, 1:23- or -2:10').argParser(parseClip),
];

export const optionsOf = (flags: Partial<Options> & LiveFlags): Options =>
  optionsSchema.strip().parse({ ...flags, live: liveOf(flags) });

/** The same options, as a text request carries them. */
export const asQuery = ({ clip: span, live, ...options }: Options): string =>
  new URLSearchParams({
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [name, String(value ?? '')])),
    live: String(live ? (live.maxSeconds ?? true) : false),
    clip: span ? `${span.start}-${span.end ?? ''}` : '',
  }).toString();

export function wholeNumber(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function parseClip(text: string): Options['clip'] {
  const times = text.split(/[-–]/).map((time) => (time.trim() ? secondsOf(time.trim()) : undefined));
  const [start, end] = times;
  if (times.length !== 2 || (start ?? end) === undefined || times.some(Number.isNaN))
    throw new InvalidArgumentError('Give START-END in seconds or as H:MM:SS, such as 30-90.5, 1:23- or -2:10.');
  return checked(clip, { start, end });
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (!result.success) throw new InvalidArgumentError(`${result.error.issues[0]?.message ?? 'It is not valid'}.`);
  return result.data;
}
