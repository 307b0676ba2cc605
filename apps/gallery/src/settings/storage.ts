import { Component } from '@angular/core';
import type { StorageUse } from '@reelpipe/contracts';
import { readOnce } from '../core/read-once.ts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { Section } from './section.ts';

@Component({
  selector: 'rp-storage',
  imports: [Section],
  template: `
    <rp-section [heading]="t.settings.storage" [text]="t.settings.storageText">
      @if (storage.hasValue()) {
        @let use = storage.value();
        <p class="row spread muted">
          <span
            ><strong>{{ format.bytes(use.usedBytes) }}</strong> {{ t.settings.used }}</span
          >
          @if (use.freeBytes !== null) {
            <span
              ><strong>{{ format.bytes(use.freeBytes) }}</strong> {{ t.settings.free }}</span
            >
          }
        </p>
        @if (use.freeBytes !== null) {
          <div><span [style.width.%]="(100 * use.usedBytes) / (use.usedBytes + use.freeBytes)"></span></div>
        }
      }
    </rp-section>
  `,
  styles: `
    strong {
      color: var(--text);
      font-size: 1.125rem;
      font-weight: 600;
    }
    div {
      display: flex;
      height: 0.5rem;
      overflow: hidden;
      border-radius: 0.25rem;
      background: var(--sunken);
    }
    div span {
      min-width: 0.25rem;
      background: var(--accent);
    }
  `,
})
export class StorageSettings {
  protected readonly storage = readOnce<StorageUse>('storage');
  protected readonly format = format;
  protected readonly t = t;
}
