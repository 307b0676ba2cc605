import { Component, input } from '@angular/core';
import type { Download } from '@reelpipe/contracts';
import { format } from '../i18n/format.ts';
import { PageLink } from '../ui/page-link.ts';

/** Where a search's words are said. Each opens the player there. */
@Component({
  selector: 'rp-moments',
  imports: [PageLink],
  template: `
    @for (moment of download().moments.slice(0, limit()); track $index) {
      <a class="one-line small" [rpLink]="'watch/' + download().id + '?t=' + moment.startSeconds">
        <strong class="figures">{{ format.clock(moment.startSeconds) }}</strong>&ngsp;<bdi>{{ moment.text }}</bdi>
      </a>
    }
  `,
  styles: `
    a {
      display: block;
      padding-block: 0.125rem;
      outline-offset: -2px;
    }
    a:not(:hover) {
      text-decoration: none;
    }
    strong {
      color: var(--accent);
      font-weight: 600;
    }
  `,
})
export class Moments {
  readonly download = input.required<Download>();
  readonly limit = input<number>();
  protected readonly format = format;
}
