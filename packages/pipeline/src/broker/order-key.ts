import { InvalidMessageError } from '../errors.ts';
import type { OrderBy } from '../layout.ts';
import { digest, type Envelope } from './envelope.ts';

const MAX_ROUTING_KEY_BYTES = 255;
const PROPERTIES = { correlationId: 'correlation_id', messageId: 'message_id' };

/** The arguments that make a consistent-hash exchange read the key from the right place. */
export function hashArguments(by: OrderBy<unknown>): Record<string, string> {
  if (typeof by === 'function') return {};
  return 'header' in by ? { 'hash-header': by.header } : { 'hash-property': PROPERTIES[by.property] };
}

function keyOf(by: OrderBy<unknown>, message: unknown, { id, headers, correlationId }: Envelope): unknown {
  if (typeof by === 'function') return by(message);
  if ('header' in by) return headers[by.header];
  return by.property === 'messageId' ? id : correlationId;
}

/** Throws when the message has no key: the broker would put all such messages in one lane without a word. */
export function routingKeyOf(by: OrderBy<unknown>, message: unknown, envelope: Envelope): string {
  const key = keyOf(by, message, envelope);
  if (typeof key !== 'string' && typeof key !== 'number') {
    const source = typeof by === 'function' ? 'orderBy' : `orderBy ${JSON.stringify(by)}`;
    throw new InvalidMessageError(
      `The message has no order key: ${source} gave ${typeof key}, not a string or number.`,
    );
  }
  const text = String(key);
  return Buffer.byteLength(text) > MAX_ROUTING_KEY_BYTES ? digest(text) : text;
}
