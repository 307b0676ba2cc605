// Many MP4 files have their index after their media, and ffmpeg cannot read those from a pipe.
import type { ArrivingFile } from './arriving.ts';
import { readBoxHeader } from './framing.ts';

interface Box {
  type: string;
  start: number;
  /** Where its content begins. */
  body: number;
  end: number;
}

/** Those that lie between the index and its tables of where the media is. */
const HOLDS_OFFSETS = /^(moov|trak|mdia|minf|stbl)$/;

/** The last box may reach past the bytes. */
function* boxesIn(bytes: Buffer, from = 0, to = bytes.length): Generator<Box> {
  for (let start = from; start + 16 <= to;) {
    const { type, stated, headerBytes } = readBoxHeader(bytes.subarray(start));
    if (stated < 8) return;
    yield { type, start, body: start + headerBytes, end: start + stated };
    start += stated;
  }
}

function shiftOffsets(bytes: Buffer, { type, body, end }: Box, shift: number): void {
  if (HOLDS_OFFSETS.test(type)) for (const child of boxesIn(bytes, body, end)) shiftOffsets(bytes, child, shift);
  // A table begins with its version and its count.
  else if (type === 'stco')
    for (let at = body + 8; at < end; at += 4) bytes.writeUInt32BE(bytes.readUInt32BE(at) + shift, at);
  else if (type === 'co64')
    for (let at = body + 8; at < end; at += 8) bytes.writeBigUInt64BE(bytes.readBigUInt64BE(at) + BigInt(shift), at);
}

/** A file's bytes as they arrive. An index at its end is got through `fetchFrom`, and put ahead of the media. */
export async function* withIndexFirst(
  file: ArrivingFile,
  fetchFrom: (position: number) => Promise<Buffer>,
): AsyncGenerator<Buffer, void> {
  const head = await file.read(0);
  const first = boxesIn(head).find(({ type }) => type === 'moov' || type === 'mdat');
  if (first?.type !== 'mdat') return yield* file.readFrom(0);

  const tail = file.assume(first.end, await fetchFrom(first.end));
  const index = boxesIn(tail).find(({ type }) => type === 'moov');
  if (!index) throw new Error('No index follows the media.');
  shiftOffsets(tail, index, index.end - index.start);
  yield head.subarray(0, first.start);
  yield tail.subarray(index.start, index.end);
  yield* file.readFrom(first.start);
}
