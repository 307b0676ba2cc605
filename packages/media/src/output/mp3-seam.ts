// Joins two MP3s of one sound, of which the second begins later and on the same grid of frames. A few frames after its
// start, LAME makes of the second just what it made of the first. Joined there, they decode like a file made in one go.
import { createReadStream } from 'node:fs';
import { appendFile, stat, truncate, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';

interface Frame {
  /** In its file. */
  position: number;
  bytes: Buffer;
  samples: number;
  sampleRate: number;
  /** How the sound is coded: its windows, gains and lengths. */
  coding: Buffer;
  /** A frame's sound begins this many bytes early, in room that the frames before it left. */
  borrowed: number;
  /** What follows the coding. */
  room: Buffer;
}

export type Frames = AsyncGenerator<Frame, void>;

const KILOBITS = {
  mpeg1: [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  mpeg2: [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
};
const SAMPLE_RATES = [44_100, 48_000, 32_000];
const HEADER_BYTES = 4;
const MAX_FRAME_BYTES = 1441;

/** Null until all of it is there. */
function readFrame(from: Buffer, position: number): Frame | null {
  if (from.length < HEADER_BYTES) return null;
  const header = from.readUInt32BE();
  const bits = (shift: number, count: number): number => (header >>> shift) % 2 ** count;
  const [version, isMono] = [bits(19, 2), bits(6, 2) === 3];
  const isMpeg1 = version === 3;
  const samples = isMpeg1 ? 1152 : 576;
  const sampleRate = (SAMPLE_RATES[bits(10, 2)] ?? 0) / (isMpeg1 ? 1 : 4 - version);
  const kilobits = KILOBITS[isMpeg1 ? 'mpeg1' : 'mpeg2'][bits(12, 4)];
  if (bits(21, 11) !== 0x7ff || !kilobits || !sampleRate) throw new Error(`No MP3 frame begins at ${position}.`);
  const length = Math.floor((samples * kilobits * 125) / sampleRate) + bits(9, 1);
  if (from.length < length) return null;

  const roomAt = HEADER_BYTES + (isMpeg1 ? (isMono ? 17 : 32) : isMono ? 9 : 17);
  return {
    position,
    bytes: from.subarray(0, length),
    samples,
    sampleRate,
    borrowed: from.readUInt16BE(HEADER_BYTES) >> (isMpeg1 ? 7 : 8),
    coding: from.subarray(HEADER_BYTES + 2, roomAt),
    room: from.subarray(roomAt, length),
  };
}

/** Of a file without tags. The first holds no sound, but a summary of the rest. */
export async function* framesOf(chunks: AsyncIterable<Buffer>): Frames {
  let [unread, position] = [Buffer.alloc(0), 0];
  for await (const chunk of chunks) {
    unread = Buffer.concat([unread, chunk]);
    for (let frame; (frame = readFrame(unread, position)); position += frame.bytes.length) {
      yield frame;
      unread = unread.subarray(frame.bytes.length);
    }
  }
}

interface Seam {
  /** The first file's last frames, which now hold what the second's next one borrows. */
  ending: Buffer;
  /** That next frame's position in the first file, and in the second. */
  endsAt: number;
  resumesAt: number;
}

/** The second encoder's first frames lack the sound that came before them. */
const SETTLING_FRAMES = 8;
/** Even at the lowest rate, these hold all that a frame can borrow. */
const LENDING_FRAMES = 100;

/** `lead` is the number of frames that the first file has before the second begins. Null if no frame fits. */
export async function findSeam(first: Frames, second: Frames, lead: number): Promise<Seam | null> {
  let before: { ours: Frame; theirs: Frame }[] = [];
  let index = 0;
  for await (const ours of first) {
    if (index++ < lead) continue;
    const { value: theirs } = await second.next();
    if (!theirs) break;
    if (before.length >= SETTLING_FRAMES && ours.coding.equals(theirs.coding) && theirs.borrowed <= ours.borrowed) {
      const frames = before.map((pair) => pair.ours);
      const room = Buffer.concat(before.map((pair) => pair.theirs.room));
      lend(frames, room.subarray(room.length - theirs.borrowed));
      const ending = Buffer.concat(frames.map(({ bytes }) => bytes));
      return { ending, endsAt: ours.position, resumesAt: theirs.position };
    }
    before = [...before.slice(1 - LENDING_FRAMES), { ours, theirs }];
  }
  return null;
}

/** Writes the bytes into the very end of the frames' room. */
function lend(frames: Frame[], bytes: Buffer): void {
  let left = bytes.length;
  for (const { room } of frames.toReversed()) {
    const count = Math.min(left, room.length);
    left -= bytes.copy(room, room.length - count, left - count, left);
  }
}

/** Within the summary's room. */
const [FRAME_COUNT_AT, BYTE_COUNT_AT] = [8, 12];

/** Continues the first file with the finished second. */
export async function joinAt(seam: Seam, first: string, second: string, lead: number): Promise<void> {
  await truncate(first, seam.endsAt - seam.ending.length);
  await appendFile(first, seam.ending);
  await writeFile(first, createReadStream(second, { start: seam.resumesAt }), { flag: 'a' });

  // Only the second's summary says how much of the last frame is padding.
  const summary = readFrame(await buffer(createReadStream(second, { end: MAX_FRAME_BYTES })), 0);
  if (!summary) throw new Error('The second file is empty.');
  summary.room.writeUInt32BE(lead + summary.room.readUInt32BE(FRAME_COUNT_AT), FRAME_COUNT_AT);
  summary.room.writeUInt32BE((await stat(first)).size, BYTE_COUNT_AT);
  await writeFile(first, summary.bytes, { flag: 'r+' });
}
