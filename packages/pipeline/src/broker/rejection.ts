import type { Message } from 'amqplib';
import { checkHeaders, idOf, ownHeaders, type Parcel } from './envelope.ts';

export interface Rejection {
  reason: string;
  at: number;
  /** The routing key that it arrived with. */
  key: string;
}

const REJECTION_HEADER = 'pipeline-rejection';

function headersThatFit(message: Message): Record<string, unknown> {
  const headers = ownHeaders(message);
  try {
    checkHeaders(headers);
    return headers;
  } catch {
    return {};
  }
}

/** The message's own bytes, whatever they are, ready to be sent again. */
export function repack(message: Message, headers: Record<string, unknown> = {}): Parcel {
  const { contentType, correlationId, type } = message.properties as Partial<
    Record<keyof Message['properties'], string>
  >;
  return {
    content: message.content,
    options: {
      persistent: true,
      mandatory: true,
      messageId: idOf(message),
      contentType,
      correlationId,
      type,
      headers: { ...headersThatFit(message), ...headers },
    },
  };
}

export function packRejected(message: Message, error: Error): Parcel {
  const rejection: Rejection = { reason: error.message.slice(0, 2000), at: Date.now(), key: message.fields.routingKey };
  return repack(message, { [REJECTION_HEADER]: JSON.stringify(rejection) });
}

export const rejectionOf = ({ properties }: Message): Rejection =>
  JSON.parse(properties.headers?.[REJECTION_HEADER] as string) as Rejection;
