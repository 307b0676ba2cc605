import { Component, computed, inject, input, signal } from '@angular/core';
import type { Download } from '@reelpipe/contracts';
import { optionsSummary } from '../adding/options-panel.ts';
import { request } from '../core/api.ts';
import { authorOf, nameOf } from '../core/downloads.ts';
import { describeError } from '../i18n/describe-error.ts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { Commands } from '../library/commands.ts';
import { CopyButton } from '../ui/copy-button.ts';
import { Modal } from '../ui/modal.ts';
import { FailurePanel } from './failure.ts';
import { Moments } from './moments.ts';
import { joined } from './summaries.ts';

/** The download whose details are open. It is held outside its card, which scrolling may take away. */
export const inspected = signal<Download | null>(null);

@Component({
  selector: 'rp-details',
  imports: [CopyButton, FailurePanel, Modal, Moments],
  template: `
    @let item = download();
    <rp-modal [heading]="nameOf(item)" [subheading]="facts()" (closed)="inspected.set(null)">
      @if (item.error; as failure) {
        <rp-failure [failure]="failure" />
      }
      @for (warning of item.warnings; track $index) {
        <p class="warning">
          <strong>{{ t.warnings[warning.code] }}.</strong>&ngsp;<span lang="en">{{ warning.message }}</span>
        </p>
      }
      <section>
        <h3>{{ t.details.link }}</h3>
        <rp-copy-button [label]="t.details.copyLink" [source]="link" />
        <a #link class="prose muted" target="_blank" rel="noreferrer" [href]="item.url">{{ item.url }}</a>
      </section>
      @if (report(); as text) {
        <section>
          <h3>{{ t.details.report }}</h3>
          <rp-copy-button [label]="t.details.copy" [source]="details" />
          <pre #details lang="en">{{ text }}</pre>
        </section>
      }
      @if (item.moments.length) {
        <rp-moments [download]="item" (click)="inspected.set(null)" />
      }
      @if (item.playUrl) {
        <label class="check">
          <input #box type="checkbox" [checked]="item.pinned" (change)="pin(box)" />
          <span
            >{{ t.retention.pin }} <span class="muted small">{{ t.retention.pinHint }}</span></span
          >
        </label>
      }
      @if (error()) {
        <p class="danger" role="alert">{{ error() }}</p>
      }
      @if (item.description) {
        <p class="prose" dir="auto">{{ item.description }}</p>
      }
    </rp-modal>
  `,
  styles: `
    section {
      display: grid;
      grid-template-columns: 1fr auto;
      align-items: center;
      gap: 0.375rem 1rem;
    }
    a,
    pre {
      grid-column: 1 / -1;
    }
    rp-failure,
    pre {
      border-radius: var(--radius-small);
    }
    pre {
      padding: 0.75rem;
      background: var(--sunken);
      font: 0.75rem/1.125rem var(--mono);
      overflow-wrap: anywhere;
      white-space: pre-wrap;
    }
  `,
})
export class Details {
  readonly download = input.required<Download>();
  private readonly commands = inject(Commands);
  protected readonly error = signal('');
  protected readonly inspected = inspected;
  protected readonly nameOf = nameOf;
  protected readonly t = t;

  protected readonly facts = computed(() => {
    const { sizeBytes, createdAt, options } = this.download();
    const size = !!sizeBytes && format.bytes(sizeBytes);
    return joined(authorOf(this.download()), optionsSummary(options), size, format.moment(createdAt));
  });

  protected readonly report = computed(() => {
    const { id, url, options, error, waiting, errorDetails } = this.download();
    const failure = error ?? waiting?.cause;
    if (!failure) return null;
    const lines = [`${failure.code}: ${failure.message}`, url, `${id} ${JSON.stringify(options)}`, errorDetails];
    return lines.filter(Boolean).join('\n');
  });

  protected async pin(box: HTMLInputElement): Promise<void> {
    const pinned = box.checked;
    this.error.set('');
    try {
      await request(`downloads/${this.download().id}/pin`, { method: pinned ? 'PUT' : 'DELETE' });
      this.commands.lastSentAt.set(Date.now());
    } catch (error) {
      box.checked = !pinned;
      this.error.set(describeError(error));
    }
  }
}
