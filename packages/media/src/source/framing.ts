import { open, type FileHandle } from 'node:fs/promises';
import { TS_PACKET, TS_SYNC } from './transport-stream.ts';

const FIRST_BOXES = /^(ftyp|styp|moov|moof|mdat|free|skip|wide)$/;
const MEDIA_BOXES = /^(moov|moof|mdat)$/;

/**
 * MP4 and MPEG-TS are chains of units that state their own size. A piece that was cut short breaks the chain,
 * whatever its timestamps say.
 */
export async function hasBrokenFraming(path: string, isPieced: boolean): Promise<boolean> {
  await using file = await open(path);
  const { size } = await file.stat();
  const top = await readAt(file, 0, TS_PACKET + 1);
  if (top[0] === TS_SYNC && top[TS_PACKET] === TS_SYNC) return await endsWithinPacket(file, size);
  if (!FIRST_BOXES.test(top.toString('latin1', 4, 8))) return false;

  for await (const { type, isBroken } of boxesOf(file, size)) {
    // Cameras and taggers append their own data to a whole file, but nothing belongs between pieces.
    if (isBroken) return isPieced || MEDIA_BOXES.test(type);
  }
  return false;
}

export interface Box {
  type: string;
  start: number;
  length: number;
  isBroken: boolean;
}

/** Reads the first 16 bytes of an MP4's box. A `stated` length of 0 means the rest of the file. */
export function readBoxHeader(header: Buffer): { type: string; stated: number; headerBytes: number } {
  const isLarge = header.readUInt32BE() === 1;
  const stated = isLarge ? Number(header.readBigUInt64BE(8)) : header.readUInt32BE();
  return { type: header.toString('latin1', 4, 8), stated, headerBytes: isLarge ? 16 : 8 };
}

/** An MP4's outermost boxes, as far as the first that is broken. */
export async function* boxesOf(file: FileHandle, size: number): AsyncGenerator<Box> {
  for (let start = 0; start < size;) {
    const { type, stated } = readBoxHeader(await readAt(file, start, 16));
    const length = stated || size - start;
    const isBroken = !/^[ -~]{4}$/.test(type) || length < 8 || start + length > size;
    yield { type, start, length, isBroken };
    start = isBroken ? size : start + length;
  }
}

/** Matroska is a short header, then one segment that states its size, unless it was written as a stream. */
export async function isMatroskaCutShort(path: string): Promise<boolean> {
  await using file = await open(path);
  const top = await readAt(file, 0, 256);
  const at = top.indexOf('18538067', 0, 'hex') + 4;
  // Muxers give the size all of its eight bytes, of which the first says so. An unknown size has every bit set.
  if (at < 4 || at + 8 > top.length || top[at] !== 1 || top[at + 1] !== 0) return false;
  return at + 8 + top.readUIntBE(at + 2, 6) > (await file.stat()).size;
}

/** Counted from the end, since some hosts put a few foreign bytes before each piece. */
async function endsWithinPacket(file: FileHandle, size: number): Promise<boolean> {
  const tail = await readAt(file, Math.max(0, size - 2 * TS_PACKET), TS_PACKET + 1);
  return tail[0] !== TS_SYNC || tail[TS_PACKET] !== TS_SYNC;
}

export const readAt = async (file: FileHandle, position: number, length: number): Promise<Buffer> =>
  (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
