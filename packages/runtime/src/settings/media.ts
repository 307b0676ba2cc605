import { z } from 'zod';
import { size, text, url, wholeNumber } from '../setting-kinds.ts';
import { commonSettings } from './common.ts';

/** How links are fetched and encoded. */
export const mediaSettings = z.object({
  allowHosts: commonSettings.shape.allowHosts,
  proxy: url('http', 'https', 'socks5', 'socks5h').optional(),
  ytdlpDir: text.optional(),
  maxFileSize: size.default(100e9),
  maxDurationHours: wholeNumber(1, 10_000).default(48),
  maxPlaylistEntries: wholeNumber(1, 99_999).default(20_000),
});
export type MediaSettings = z.infer<typeof mediaSettings>;
