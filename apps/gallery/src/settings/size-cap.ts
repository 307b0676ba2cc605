import { Component, computed, inject, linkedSignal, signal } from '@angular/core';
import type { RemovalPreview, SizeCap } from '@reelpipe/contracts';
import { fetchJson, sendJson } from '../core/api.ts';
import { readOnce } from '../core/read-once.ts';
import { Toasts } from '../core/toasts.ts';
import { t } from '../i18n/index.ts';
import { Removals } from '../subscriptions/removals.ts';
import { Section } from './section.ts';

const GIGABYTE = 1e9;

@Component({
  selector: 'rp-size-cap',
  imports: [Removals, Section],
  template: `
    <rp-section [heading]="t.retention.cap" [text]="t.retention.capText">
      <form class="row" (submit)="submit($event)">
        <input
          #size
          class="field"
          type="number"
          min="0.000000001"
          step="any"
          [attr.aria-label]="t.retention.capLabel"
          [placeholder]="t.retention.noLimit"
          [value]="savedGigabytes()"
          (input)="gigabytes.set(size.value); preview.set(null)"
        />
        <span class="muted" aria-hidden="true">GB</span>
        <button class="button" [class.danger]="preview()">{{ preview() ? t.retention.confirm : t.save }}</button>
      </form>
      @if (preview(); as preview) {
        <rp-removals [preview]="preview" />
      }
    </rp-section>
  `,
  styles: `
    input {
      width: 7.5rem;
    }
    button {
      margin-left: auto;
    }
  `,
})
export class SizeCapSettings {
  private readonly toasts = inject(Toasts);
  private readonly saved = readOnce<SizeCap>('retention');
  protected readonly savedGigabytes = computed(() => {
    const maxBytes = this.saved.hasValue() ? this.saved.value().maxBytes : null;
    return maxBytes ? String(maxBytes / GIGABYTE) : '';
  });
  protected readonly gigabytes = linkedSignal(() => this.savedGigabytes());
  protected readonly preview = signal<RemovalPreview | null>(null);
  protected readonly t = t;

  /** A cap that would remove something is saved by a second press, once that has been shown. */
  protected async submit(event: Event): Promise<void> {
    event.preventDefault();
    const typed = this.gigabytes();
    const cap: SizeCap = { maxBytes: typed ? Math.round(Number(typed) * GIGABYTE) : null };
    await this.toasts.attempt(async () => {
      if (!this.preview()) {
        const preview = await fetchJson<RemovalPreview>('retention/preview', sendJson('POST', cap));
        if (typed !== this.gigabytes()) return;
        if (preview.total > 0) {
          this.preview.set(preview);
          return;
        }
      }
      this.saved.set(await fetchJson('retention', sendJson('PUT', cap)));
      this.preview.set(null);
      this.toasts.show({ text: t.saved });
    });
  }
}
