import { z } from 'zod';
import { failureSchema, warningSchema } from './errors.ts';
import { LIMITS } from './limits.ts';
import { optionsSchema } from './options.ts';
import { STATES } from './states.ts';

export const idSchema = z.string().regex(/^[0-9a-f]{20}$/);

export const progressSchema = z
  .object({
    percent: z.number().nullable(),
    bytesPerSecond: z.number().nullable(),
    speed: z.number().nullable().describe('While encoding: seconds of media made each second.'),
    etaSeconds: z.number().nullable(),
  })
  .describe('How far the present state has come.');
export type Progress = z.infer<typeof progressSchema>;

export const waitingSchema = z
  .object({
    reason: z.enum(['retry', 'site_busy', 'site_cooling', 'disk_low']),
    until: z.iso.datetime().nullable(),
    cause: failureSchema.nullable().describe('What went wrong in the last attempt.'),
  })
  .describe('Why an unfinished download stands still.');
export type Waiting = z.infer<typeof waitingSchema>;

export const entryCountsSchema = z.object({ total: z.int(), finished: z.int(), failed: z.int(), cancelled: z.int() });
export type EntryCounts = z.infer<typeof entryCountsSchema>;

export const chapterSchema = z.object({ title: z.string(), startSeconds: z.number(), endSeconds: z.number() });
export type Chapter = z.infer<typeof chapterSchema>;

export const momentSchema = z.object({ startSeconds: z.number(), text: z.string() });
export type Moment = z.infer<typeof momentSchema>;

export const downloadSchema = z.object({
  id: idSchema,
  kind: z.enum(['video', 'playlist']),
  url: z.string(),
  options: optionsSchema,
  state: z.enum(STATES),
  title: z.string().nullable(),
  description: z.string().nullable(),
  uploader: z.string().nullable(),
  durationSeconds: z.number().nullable(),
  thumbnailUrl: z.string().nullable(),
  playUrl: z.string().nullable().describe('The video, or the audio when there is no video.'),
  videoDownloadUrl: z.string().nullable(),
  audioDownloadUrl: z.string().nullable(),
  subtitles: z.array(z.object({ language: z.string(), url: z.string() })),
  chapters: z.array(chapterSchema),
  moments: z.array(momentSchema).describe("In a search's results: where its words are said."),
  pinned: z.boolean().describe('No retention rule removes it.'),
  sizeBytes: z.int().nullable(),
  playlistId: idSchema.nullable(),
  entries: entryCountsSchema.nullable().describe('For a playlist.'),
  progress: progressSchema.nullable(),
  waiting: waitingSchema.nullable(),
  error: failureSchema.nullable(),
  errorDetails: z.string().nullable().describe('What the failing tool said, for a bug report.'),
  warnings: z.array(warningSchema),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
});
export type Download = z.infer<typeof downloadSchema>;

export const listQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(50),
  cursor: z
    .string()
    .regex(/^[0-9a-f]{37}$/, 'Use the nextCursor of an earlier reply')
    .optional(),
  offset: z.coerce.number().int().min(0).max(10_000_000).default(0).describe('Items to skip, after the cursor.'),
  q: z.string().max(LIMITS.searchLength).optional().describe('Words to find, ignoring case and accents.'),
  state: z.enum([...STATES, 'unfinished']).optional(),
  playlist: idSchema.optional().describe("List only this playlist's entries, in the playlist's order."),
  entries: z.enum(['show', 'hide']).default('show').describe('Whether to list what only a playlist asked for.'),
});
export type ListQuery = z.infer<typeof listQuerySchema>;

export const downloadPageSchema = z.object({
  items: z.array(downloadSchema),
  nextCursor: z.string().nullable(),
  total: z.int(),
});
export type DownloadPage = z.infer<typeof downloadPageSchema>;
