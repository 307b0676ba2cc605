import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { create as contentDisposition } from 'content-disposition';
import type { Response } from 'express';

/** Streams at the reader's pace, and destroys `source` when the reader hangs up. */
export async function sendBytes(source: Readable, response: Response, onBytes: (count: number) => void): Promise<void> {
  // Or nginx would read a whole film to its disk for a viewer who watches a minute.
  response.set('X-Accel-Buffering', 'no');
  const sent = pipeline(source, response);
  source.on('data', (chunk: Buffer) => onBytes(chunk.length));
  await sent.catch((error: unknown) => {
    const hungUp = ['ERR_STREAM_PREMATURE_CLOSE', 'ERR_STREAM_UNABLE_TO_PIPE'];
    source.destroy();
    if (!hungUp.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  });
}

/** The second, ASCII name is for clients that read no other, such as curl. */
export function attachment(fileName: string): string {
  const fallback = fileName
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/[^ -~]+|%/g, '_');
  return contentDisposition(fileName, { fallback });
}
