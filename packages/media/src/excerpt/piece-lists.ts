// Which of a stream's pieces hold a span. These functions are pure.
import type { Span } from '../output/clip.ts';
import type { Format } from '../ytdlp/info.ts';

export interface Piece {
  /** As its manifest lists it. */
  seconds: number;
  /** The clock restarts with it. */
  isJump: boolean;
}

/** A stream, and how to ask yt-dlp for the pieces from `from` up to, but without, `to`. */
export interface Pieces {
  list: Piece[];
  only: (from: number, to: number) => Format;
}

export interface Choice {
  from: number;
  to: number;
  /** Where the first chosen piece begins, going by the listed lengths. */
  listedStart: number;
  isAfterJump: boolean;
}

/** A piece need not begin with a key frame, nor exactly where it is listed. */
const [LEAD_SECONDS, TAIL_SECONDS] = [5, 3];

/** Null when the clock restarts within the span. */
export function choosePieces(list: Piece[], { start, end }: Span): Choice | null {
  let [time, stretch] = [0, 0];
  const placed = list.map(({ seconds, isJump }, index) => {
    if (isJump && index > 0) stretch++;
    return { index, stretch, start: time, end: (time += seconds) };
  });
  const stretches = new Set(
    placed.filter((piece) => piece.end > start && piece.start < end).map((piece) => piece.stretch),
  );
  const chosen = placed.filter(
    (piece) => stretches.has(piece.stretch) && piece.end > start - LEAD_SECONDS && piece.start < end + TAIL_SECONDS,
  );
  const [first] = chosen;
  if (!first || stretches.size > 1) return null;
  return {
    from: first.index,
    to: first.index + chosen.length,
    listedStart: first.start,
    isAfterJump: first.stretch > 0,
  };
}

/** Another name and no size, so that it is never taken for the whole track. */
const renamed = (format: Format, from: number, to: number): Format => ({
  ...format,
  format_id: `${format.format_id ?? ''}-${from}-${to}`,
  filesize: undefined,
  manifest_url: undefined,
});

/** Null when the manifest gives no length for each piece. */
export function dashPieces(format: Format): Pieces | null {
  const fragments = format.fragments ?? [];
  const header = fragments.slice(0, fragments[0]?.duration ? 0 : 1);
  const media = fragments.slice(header.length);
  const list = media.map(({ duration }) => ({ seconds: Number(duration), isJump: false }));
  if (list.length === 0 || !list.every(({ seconds }) => seconds > 0)) return null;
  return {
    list,
    only: (from, to) => ({ ...renamed(format, from, to), fragments: [...header, ...media.slice(from, to)] }),
  };
}

interface HlsPiece extends Piece {
  /** The tags in force: the key of the header, the header, and the piece's own key. */
  header: string[];
  key: string;
  lines: string[];
}

/**
 * `address` is where the playlist came from. Null when yt-dlp would leave some of its pieces out. It works on lines,
 * since yt-dlp must get each tag as the site wrote it, and m3u8-parser keeps only what it understands.
 */
export function hlsPieces(format: Format, playlist: string, address: string): Pieces | null {
  if (/^#(ANVATO|UPLYNK)-SEGMENT/m.test(playlist) || typeof format.format_index === 'number') return null;
  const absolute = (uri: string): string => URL.parse(uri, address)?.href ?? uri;
  const list: HlsPiece[] = [];
  const state = { header: [] as string[], key: '', sequence: 0, byte: 0 };
  let next = { seconds: NaN, isJump: false, lines: [] as string[] };

  for (const line of playlist.split('\n').map((text) => text.trim())) {
    const [, tag, value = ''] = /^#EXT([\w-]+)(?::(.*))?/.exec(line) ?? [];
    const resolved = (): string => line.replace(/(?<=URI=")[^"]*/, absolute);
    if (tag === '-X-MEDIA-SEQUENCE') state.sequence = Number(value);
    else if (tag === '-X-KEY') state.key = resolved();
    else if (tag === '-X-MAP') {
      next.isJump ||= state.header.at(-1) !== resolved();
      state.header = [state.key, resolved()];
    } else if (tag === '-X-DISCONTINUITY') next.isJump = true;
    else if (tag === 'INF') next = { ...next, seconds: parseFloat(value), lines: [...next.lines, line] };
    else if (tag === '-X-BYTERANGE') {
      // Without an offset it follows on from the piece before, which may be left out.
      const [length = 0, offset = state.byte] = value.split('@').map(Number);
      next.lines.push(`#EXT-X-BYTERANGE:${length}@${offset}`);
      state.byte = offset + length;
    } else if (line && !line.startsWith('#')) {
      list.push({ ...next, header: state.header, key: state.key, lines: [...next.lines, absolute(line)] });
      next = { seconds: NaN, isJump: false, lines: [] };
    }
  }
  if (list.length === 0 || !list.every(({ seconds }) => seconds >= 0)) return null;

  function only(from: number, to: number): Format {
    const pieces = list.slice(from, to);
    const lines = [
      '#EXTM3U',
      // A key without an IV of its own uses the piece's number.
      `#EXT-X-MEDIA-SEQUENCE:${state.sequence + from}`,
      ...(pieces[0]?.header ?? []),
      ...pieces.flatMap(({ key, lines }, index) => (key === pieces[index - 1]?.key ? lines : [key, ...lines])),
      '#EXT-X-ENDLIST',
    ];
    return { ...renamed(format, from, to), hls_media_playlist_data: lines.filter(Boolean).join('\n') };
  }
  return { list, only };
}
