import { Component, type ElementRef, afterRenderEffect, computed, inject, viewChild } from '@angular/core';
import { SaveLinks } from '../card/save-links.ts';
import { problemOf } from '../core/api.ts';
import { authorOf, nameOf } from '../core/downloads.ts';
import { describeError } from '../i18n/describe-error.ts';
import { t } from '../i18n/index.ts';
import { Icon } from '../ui/icon.ts';
import { Chapters } from './chapters.ts';
import { NowPlaying } from './now-playing.ts';
import { Screen } from './screen.ts';
import { UpNext } from './up-next.ts';

/** One dialog that is either over the page or docked in a corner, so the media element never has to move. */
@Component({
  selector: 'rp-player',
  imports: [Chapters, Icon, SaveLinks, Screen, UpNext],
  host: { '(document:keydown)': 'press($event)' },
  templateUrl: './player.html',
  styleUrl: './player.css',
})
export class Player {
  protected readonly playing = inject(NowPlaying);
  protected readonly screen = viewChild(Screen);
  private readonly dialog = viewChild.required<ElementRef<HTMLDialogElement>>('dialog');
  private readonly open = computed(() => this.playing.id() !== undefined);
  protected readonly nameOf = nameOf;
  protected readonly authorOf = authorOf;
  protected readonly t = t;

  protected readonly keys = Object.entries({
    K: t.player.keys.play,
    '← →': t.player.keys.seek,
    '↑ ↓': t.player.keys.volume,
    M: t.player.keys.mute,
    F: t.player.keys.fullScreen,
  });

  /** Why there is nothing on the screen. */
  protected readonly notice = computed(() => {
    const error = this.playing.fetched.error();
    if (!error) return this.playing.download() ? t.player.notReady : t.library.loading;
    return [404, 400].includes(problemOf(error)?.status ?? 0) ? t.library.missing : describeError(error);
  });

  constructor() {
    afterRenderEffect(() => {
      const dialog = this.dialog().nativeElement;
      // Closing hands the focus back to where it came from.
      dialog.close();
      if (this.playing.expanded()) dialog.showModal();
      else dialog.open = this.open();
    });
  }

  protected press(event: KeyboardEvent): void {
    if (this.playing.expanded() || event.composedPath().includes(this.dialog().nativeElement))
      this.screen()?.press(event);
  }

  /** The event also follows our own switch between the two forms, by when the dialog is open again. */
  protected closed(): void {
    if (!this.dialog().nativeElement.open) this.playing.close();
  }
}
