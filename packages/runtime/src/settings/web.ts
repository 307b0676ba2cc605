import { z } from 'zod';
import { text, wholeNumber } from '../setting-kinds.ts';
import { commonSettings } from './common.ts';

export const webSettings = z.object({
  ...commonSettings.shape,
  host: text.default('127.0.0.1'),
  port: wholeNumber(1, 65535).default(8080),
  password: text.optional(),
});
export type WebSettings = z.infer<typeof webSettings>;
