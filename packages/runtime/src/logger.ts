import { pino, type DestinationStream, type Logger } from 'pino';

export type { Logger };

/** Hides the user and password in any address within the text. */
export const hideCredentials = (text: string): string => text.replace(/(?<=:\/\/)[^\s/"\\]+@/g, '***@');

/** JSON lines on standard output. */
export function createLogger(name: string, level: string, destination?: DestinationStream): Logger {
  return pino(
    {
      name,
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Libraries hang their options and commands on errors, and those can hold passwords.
      serializers: { err: describeError },
      hooks: { streamWrite: hideCredentials },
    },
    destination,
  );
}

function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { type, message, stack, code } = pino.stdSerializers.err(error);
  return { type, message, stack, code: code as unknown };
}
