import { Component, input } from '@angular/core';
import type { RemovalPreview } from '@reelpipe/contracts';
import { nameOf } from '../core/downloads.ts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';

/** What a retention rule would remove, shown before it is saved. */
@Component({
  selector: 'rp-removals',
  template: `
    <p class="warning" role="alert">
      {{ t.retention.wouldRemove(preview().total) }} ({{ format.bytes(preview().bytes) }})
    </p>
    <ul class="small" tabindex="0">
      @for (download of preview().items; track download.id) {
        <li class="one-line" dir="auto">{{ nameOf(download) }}</li>
      }
      @if (preview().total - preview().items.length; as rest) {
        <li>{{ t.add.more(rest) }}</li>
      }
    </ul>
  `,
  styles: `
    :host {
      display: block;
      padding: 0.75rem;
      border-radius: var(--radius-small);
      background: var(--warning-soft);
    }
    p {
      margin-bottom: 0.25rem;
      font-weight: 600;
    }
    ul {
      max-height: 8rem;
      overflow-y: auto;
    }
  `,
})
export class Removals {
  readonly preview = input.required<RemovalPreview>();
  protected readonly nameOf = nameOf;
  protected readonly format = format;
  protected readonly t = t;
}
