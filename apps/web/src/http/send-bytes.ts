import { finished, type Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';
import type { Response } from 'express';

/** Streams at the reader's pace, and destroys `source` when the reader hangs up. */
export function sendBytes(source: Readable, response: Response, onBytes: (count: number) => void): Promise<void> {
  // Or nginx would read a whole film to its disk for a viewer who watches a minute.
  response.set('X-Accel-Buffering', 'no');
  return new Promise((resolve, reject) => {
    // Hanging up is no fault, so this settles before the source complains of being destroyed.
    finished(response, () => {
      resolve();
      source.destroy();
    });
    source.pipe(response);
    source.on('data', (chunk: Buffer) => onBytes(chunk.length));
    source.on('error', (error) => {
      reject(error);
      response.destroy();
    });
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
