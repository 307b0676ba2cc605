import { z } from 'zod';
import { idSchema } from './download.ts';
import { MESSAGE_FORMAT } from './messages.ts';

/** A webhook that waits to be delivered. Its body is fixed when the download ends, so every attempt sends the same. */
export const webhookSchema = z.object({
  format: z.literal(MESSAGE_FORMAT),
  downloadId: idSchema,
  eventId: z.string(),
  body: z.string(),
});
export type Webhook = z.infer<typeof webhookSchema>;

export const WEBHOOK_ORDER = { orderBy: ({ downloadId }: Webhook): string => downloadId, lanes: 4 };

export const WEBHOOKS_LAYOUT = {
  name: 'webhooks',
  schema: webhookSchema,
  steps: [{ name: 'deliver', ...WEBHOOK_ORDER }],
};
