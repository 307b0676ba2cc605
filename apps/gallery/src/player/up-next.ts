import { Component, inject } from '@angular/core';
import { nameOf } from '../core/downloads.ts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { Poster } from '../ui/poster.ts';
import { NowPlaying } from './now-playing.ts';

@Component({
  selector: 'rp-up-next',
  imports: [Poster],
  template: `
    <h3>{{ t.player.upNext }}</h3>
    <ol>
      @for (entry of playing.around().following; track entry.id) {
        <li>
          <button class="list-row" (click)="playing.open(entry)">
            <rp-poster [src]="entry.thumbnailUrl" />
            <span class="two-lines" dir="auto">{{ nameOf(entry) }}</span>
            @if (entry.durationSeconds) {
              <span class="muted figures">{{ format.clock(entry.durationSeconds) }}</span>
            }
          </button>
        </li>
      }
    </ol>
  `,
  styles: `
    h3 {
      margin-bottom: 0.375rem;
    }
    rp-poster {
      flex: 0 0 4.5rem;
      border-radius: 0.375rem;
    }
  `,
})
export class UpNext {
  protected readonly playing = inject(NowPlaying);
  protected readonly nameOf = nameOf;
  protected readonly format = format;
  protected readonly t = t;
}
