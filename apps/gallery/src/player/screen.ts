import { Component, effect, inject, input, linkedSignal, signal, viewChild } from '@angular/core';
import type { Download } from '@reelpipe/contracts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { Poster } from '../ui/poster.ts';
import { applyKey, belongsToTarget } from './keys.ts';
import { showOnLockScreen } from './lock-screen.ts';
import { NowPlaying } from './now-playing.ts';
import { Playback } from './playback.ts';

/** The browser's own player, for a picture or for sound alone. */
@Component({
  selector: 'rp-screen',
  imports: [Playback, Poster],
  template: `
    @let item = download();
    @if (item.videoDownloadUrl) {
      <video
        controls
        autoplay
        playsinline
        [rpPlayback]="item.id"
        [startAt]="playing.startAt()"
        [src]="item.playUrl"
        [attr.poster]="item.thumbnailUrl"
        (timeupdate)="tick()"
        (ended)="playing.playOn()"
        (error)="broken.set(true)"
      >
        @for (track of item.subtitles; track track.url) {
          <track
            kind="subtitles"
            [src]="track.url"
            [srclang]="track.language"
            [label]="format.language(track.language)"
            [default]="$first"
          />
        }
      </video>
    } @else {
      <rp-poster icon="audio" [src]="item.thumbnailUrl" />
      <audio
        controls
        autoplay
        [rpPlayback]="item.id"
        [startAt]="playing.startAt()"
        [src]="item.playUrl"
        (timeupdate)="tick()"
        (ended)="playing.playOn()"
        (error)="broken.set(true)"
      ></audio>
    }
    @if (broken()) {
      <p role="alert">
        {{ t.player.cannotPlay }} <button class="button compact" (click)="reload()">{{ t.card.retry }}</button>
      </p>
    }
  `,
  styles: `
    :host {
      position: relative;
      display: block;
    }
    video,
    rp-poster {
      width: 100%;
      max-height: 68dvh;
      aspect-ratio: 16 / 9;
      --icon-size: 3rem;
    }
    video {
      display: block;
      background: #000;
    }
    audio {
      position: absolute;
      inset: auto 0.75rem 0.75rem;
      width: calc(100% - 1.5rem);
    }
    p {
      position: absolute;
      inset: 0;
      display: grid;
      place-content: center;
      justify-items: center;
      gap: 0.75rem;
      padding: 1rem;
      background: var(--sunken);
      text-align: center;
    }
  `,
})
export class Screen {
  readonly download = input.required<Download>();
  readonly playback = viewChild(Playback);
  readonly seconds = signal(0);
  protected readonly playing = inject(NowPlaying);
  protected readonly broken = linkedSignal({ source: this.download, computation: () => false });
  protected readonly format = format;
  protected readonly t = t;

  private readonly neighbours = {
    previous: () => this.playing.open(this.playing.around().previous),
    next: () => this.playing.open(this.playing.around().following[0]),
  };

  constructor() {
    effect((onCleanup) => {
      const [playback, { previous, following }] = [this.playback(), this.playing.around()];
      if (!playback || !('mediaSession' in navigator)) return;
      const offered = { previous: previous && this.neighbours.previous, next: following[0] && this.neighbours.next };
      onCleanup(showOnLockScreen(this.download(), playback, offered));
    });
  }

  press(event: KeyboardEvent): void {
    const playback = this.playback();
    if (!playback || belongsToTarget(event)) return;
    if (applyKey(event.key.toLowerCase(), playback, this.neighbours)) event.preventDefault();
  }

  protected tick(): void {
    this.seconds.set(this.playback()?.media.currentTime ?? 0);
  }

  protected reload(): void {
    this.broken.set(false);
    this.playback()?.media.load();
  }
}
