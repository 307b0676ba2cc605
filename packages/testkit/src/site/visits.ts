/** What the site knows of one video. */
export interface Video {
  /** Media bytes and requests served. */
  bytes: number;
  requests: number;
  /** How often its page was asked for. */
  pageReads: number;
  /** The value of `pageReads` at its last media request. */
  lookedAt: number;
  /** Media replies that are being sent now. */
  open: number;
  /** The query of its page's address. A test may change it between attempts. */
  faults: Record<string, string | undefined>;
}

export class Visits {
  readonly videos = new Map<string, Video>();
  /** The most videos that were being fetched at one moment. */
  peak = 0;
  readonly #active = new Set<Video>();

  video(id: string): Video {
    const video = this.videos.get(id) ?? { bytes: 0, requests: 0, pageReads: 0, lookedAt: 0, open: 0, faults: {} };
    this.videos.set(id, video);
    return video;
  }

  /** Counts a reply as open until the returned function is called. */
  begin(video: Video): () => void {
    video.open++;
    this.peak = Math.max(this.peak, this.#active.add(video).size);
    return () => {
      if (--video.open === 0) this.#active.delete(video);
    };
  }
}
