import type { Duplex } from 'node:stream';
import type { ChannelModel } from 'amqplib';

/**
 * amqplib writes each frame with a system call of its own, which is a busy worker's largest cost. This makes one call
 * of each burst and delays nothing. The socket is not part of amqplib's interface, hence the check.
 */
export function coalesceWrites({ connection }: ChannelModel): void {
  const { stream } = connection as { stream?: Duplex };
  if (!stream) return;
  const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
  stream.write = (...args: unknown[]): boolean => {
    if (stream.writableCorked === 0) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return write(...args);
  };
}
