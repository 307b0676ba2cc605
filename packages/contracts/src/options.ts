import { z } from 'zod';

export const optionsSchema = z.strictObject({
  media: z.enum(['both', 'video', 'audio']).default('both').describe('Which files to make.'),
  maxHeight: z
    .int()
    .min(144)
    .max(8640)
    .default(1080)
    .describe('The largest picture to keep. A portrait video is measured by its shorter side.'),
  audioFormat: z.enum(['mp3', 'm4a', 'opus']).default('mp3'),
  keepCodecs: z.boolean().default(false).describe('Copy the original picture and sound even if browsers lack them.'),
});
export type Options = z.infer<typeof optionsSchema>;

export const DEFAULT_OPTIONS: Options = optionsSchema.parse({});
