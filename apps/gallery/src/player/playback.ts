import { DestroyRef, Directive, ElementRef, inject, input } from '@angular/core';
import { remembered } from '../core/remembered.ts';

const REMEMBERED_POSITIONS = 500;
const SAVE_EVERY_SECONDS = 3;
/** From this share of its length on, a recording counts as finished and starts over. */
const FINISHED = 0.98;

const sound = remembered('sound', { volume: 1, muted: false });
const positions = remembered<Record<string, number>>('positions', {});

/** Gives a media element its memory: the volume, and the position in each download. */
@Directive({
  selector: '[rpPlayback]',
  host: {
    '(loadedmetadata)': 'resume()',
    '(timeupdate)': 'savePosition(false)',
    '(pause)': 'savePosition(true)',
    '(seeked)': 'savePosition(true)',
    '(window:pagehide)': 'savePosition(true)',
    '(volumechange)': 'saveSound()',
  },
})
export class Playback {
  readonly downloadId = input.required<string>({ alias: 'rpPlayback' });
  readonly startAt = input.required<number | null>();
  readonly media = inject<ElementRef<HTMLMediaElement>>(ElementRef).nativeElement;
  /** The download that the element holds. It trails the input while the next one loads. */
  private loadedId: string | null = null;
  private savedAt = 0;

  constructor() {
    this.media.volume = sound.value().volume;
    this.media.muted = sound.value().muted;
    inject(DestroyRef).onDestroy(() => {
      this.savePosition(true);
      // Otherwise the browser keeps its connection, and the lock screen its controls.
      this.media.removeAttribute('src');
      this.media.load();
    });
  }

  play(): void {
    // A browser may refuse until the person has touched the page. The controls are there for that.
    this.media.play().catch(() => undefined);
  }

  seek(seconds: number): void {
    if (Number.isFinite(seconds)) this.media.currentTime = seconds;
  }

  protected resume(): void {
    this.loadedId = this.downloadId();
    const seconds = this.startAt() ?? positions.value()[this.loadedId];
    if (seconds) this.seek(seconds);
  }

  protected savePosition(atOnce: boolean): void {
    const { currentTime, duration, readyState } = this.media;
    if (this.loadedId !== this.downloadId() || readyState === HTMLMediaElement.HAVE_NOTHING) return;
    if (!atOnce && Math.abs(currentTime - this.savedAt) < SAVE_EVERY_SECONDS) return;
    this.savedAt = currentTime;
    const kept = Object.entries(positions.value()).filter(([id]) => id !== this.loadedId);
    if (currentTime < duration * FINISHED) kept.push([this.loadedId, currentTime]);
    positions.set(Object.fromEntries(kept.slice(-REMEMBERED_POSITIONS)));
  }

  protected saveSound(): void {
    sound.set({ volume: this.media.volume, muted: this.media.muted });
  }
}
