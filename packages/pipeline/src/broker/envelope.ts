import { hash } from 'node:crypto';
import type { Message, Options } from 'amqplib';
import type { ErrorRecord } from '../error-record.ts';
import { InvalidMessageError, toError } from '../errors.ts';

/** Which worker ran a step that later ones follow, and what it was given, so that the job can restart there. */
export interface Pin {
  workerId: string;
  id: string;
  payload: unknown;
  crashes: number;
}

/** A message with all that travels with it. It is stored in queues, so changes must read what older releases wrote. */
export interface Envelope {
  id: string;
  /** The message as JSON gives it, before its schema. */
  payload: unknown;
  headers: Record<string, unknown>;
  correlationId?: string;
  pins?: Record<string, Pin>;
  /** The routing key that chose its lane. */
  key?: string;
  /** Attempts spent at this step. */
  attempts?: number;
  /** Deliveries in a row that ended with no answer. */
  crashes?: number;
  replayed?: boolean;
  dueAt?: number;
  failure?: { error: ErrorRecord; at: number };
}

/** What is sent to the broker. */
export interface Parcel {
  content: Buffer;
  options: Options.Publish & { messageId: string; persistent: true; mandatory: true };
}

/** RabbitMQ's default `max_message_size`. A larger message would close the channel under every other one. */
const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
const MAX_HEADER_BYTES = 8 * 1024;
const STATE_HEADER = 'pipeline-state';
/** Marks a body of the form `{ payload, pins }`. Pins hold whole messages, which headers have no room for. */
const WITH_PINS = 'pipeline.pinned';
const RESERVED_HEADER = /^(x-|pipeline-|B?CC$)/;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export const digest = (data: string | Buffer): string => hash('sha256', data, 'hex').slice(0, 32);

export const idOf = ({ properties, content }: Message): string =>
  (properties.messageId as string | undefined) ?? digest(content);

export function checkHeaders(headers: Record<string, unknown>): void {
  const names = Object.keys(headers);
  if (names.length === 0) return;
  const reserved = names.find((name) => RESERVED_HEADER.test(name));
  if (reserved) throw new InvalidMessageError(`The header name "${reserved}" is reserved.`);
  if (Buffer.byteLength(JSON.stringify(headers)) > MAX_HEADER_BYTES) {
    throw new InvalidMessageError(`The headers are larger than ${MAX_HEADER_BYTES} bytes.`);
  }
}

export const ownHeaders = ({ properties }: Message): Record<string, unknown> =>
  Object.fromEntries(Object.entries(properties.headers ?? {}).filter(([name]) => !RESERVED_HEADER.test(name)));

export function toJson(value: unknown): string {
  try {
    const json = JSON.stringify(value) as string | undefined;
    if (json === undefined) throw new TypeError(`it is ${typeof value}`);
    return json;
  } catch (cause) {
    throw new InvalidMessageError(`The message cannot be written as JSON: ${toError(cause).message}`, { cause });
  }
}

export function pack({ id, payload, headers, correlationId, pins, ...state }: Envelope): Parcel {
  const json = toJson(payload);
  const content = Buffer.from(pins ? `{"payload":${json},"pins":${toJson(pins)}}` : json);
  if (content.length > MAX_MESSAGE_BYTES) {
    throw new InvalidMessageError(`The message has ${content.length} bytes; the limit is ${MAX_MESSAGE_BYTES}.`);
  }
  const stateJson = JSON.stringify(state);
  return {
    content,
    options: {
      persistent: true,
      mandatory: true,
      messageId: id,
      correlationId,
      contentType: 'application/json',
      type: pins && WITH_PINS,
      headers: stateJson === '{}' ? headers : { ...headers, [STATE_HEADER]: stateJson },
    },
  };
}

/** Throws when the bytes are not a JSON message. */
export function unpack(message: Message): Envelope {
  const { properties } = message;
  const body: unknown = JSON.parse(utf8.decode(message.content));
  const stateJson = properties.headers?.[STATE_HEADER] as string | undefined;
  const state = stateJson === undefined ? undefined : (JSON.parse(stateJson) as Partial<Envelope>);
  const { payload, pins } = properties.type === WITH_PINS ? (body as Envelope) : { payload: body, pins: undefined };
  const headers = ownHeaders(message);
  checkHeaders(headers);
  const crashes = (state?.crashes ?? 0) + Number(properties.headers?.['x-delivery-count'] ?? 0);
  const correlationId = properties.correlationId as string | undefined;
  return { ...state, id: idOf(message), payload, pins, headers, correlationId, crashes };
}
