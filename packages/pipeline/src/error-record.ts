import { CrashLimitError, DeadlineError, InvalidMessageError, PermanentError } from './errors.ts';

/** An error as it is stored with a message. Short fields of its own, such as `code`, are kept too. */
export interface ErrorRecord {
  name: string;
  message: string;
  stack?: string;
  cause?: ErrorRecord;
  [field: string]: unknown;
}

// These limits keep a record well inside the 64 KiB that amqplib allows for all headers.
const MAX_CAUSES = 2;
const MAX_FIELDS = 6;
const CLASSES = [PermanentError, DeadlineError, CrashLimitError, InvalidMessageError];

const clip = (text: unknown, length: number): string => String(text).slice(0, length);

export function recordError(error: Error, depth = 0): ErrorRecord {
  const fields = Object.entries(error)
    .filter(([, value]) => ['string', 'number', 'boolean'].includes(typeof value))
    .slice(0, MAX_FIELDS)
    .map(([key, value]): [string, unknown] => [clip(key, 40), typeof value === 'string' ? clip(value, 100) : value]);
  return {
    ...Object.fromEntries(fields),
    name: clip(error.name, 100),
    message: clip(error.message, 1000),
    ...(depth === 0 && { stack: clip(error.stack, 1500) }),
    ...(depth < MAX_CAUSES && error.cause instanceof Error && { cause: recordError(error.cause, depth + 1) }),
  };
}

export function reviveError({ cause, ...fields }: ErrorRecord): Error {
  const Class = CLASSES.find(({ name }) => name === fields.name) ?? Error;
  return Object.assign(new Class(fields.message, cause && { cause: reviveError(cause) }), fields);
}
