import { Component, computed, inject, input, resource } from '@angular/core';
import type { Count, FailedMessages } from '@reelpipe/contracts';
import { fetchJson } from '../core/api.ts';
import type { StepStatus } from '../core/server-status.ts';
import { Toasts } from '../core/toasts.ts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { Icon } from '../ui/icon.ts';
import { stepWords } from './step-words.ts';

@Component({
  selector: 'rp-error-queue',
  imports: [Icon],
  template: `
    <div class="row">
      <h3>{{ name() }}</h3>
      <span class="danger">{{ t.pipeline.messages(step().failed) }}</span>
      <button class="button compact" [attr.aria-label]="t.pipeline.replay + ' ' + name()" (click)="replay()">
        <rp-icon name="retry" />{{ t.pipeline.replay }}
      </button>
    </div>
    @if (messages.hasValue()) {
      <ul class="small">
        @for (message of messages.value().items; track $index) {
          <li>
            <p class="two-lines" lang="en">{{ message.error }}</p>
            <p class="muted">
              {{ t.pipeline.attempts(message.attempts) }}
              @if (message.failedAt) {
                · {{ format.moment(message.failedAt) }}
              }
            </p>
          </li>
        }
      </ul>
    }
  `,
  styles: `
    :host {
      display: block;
      margin-top: 0.75rem;
    }
    button {
      margin-left: auto;
    }
    li {
      margin-top: 0.5rem;
      padding-top: 0.5rem;
      border-top: 1px solid var(--line);
    }
  `,
})
export class ErrorQueue {
  readonly step = input.required<StepStatus>();
  private readonly toasts = inject(Toasts);
  protected readonly name = computed(() => stepWords(this.step().name).name);
  protected readonly format = format;
  protected readonly t = t;

  /** Reading a queue takes its messages out for a moment, so it is read once rather than polled. */
  private readonly path = computed(() => `failed/${this.step().name}`);
  protected readonly messages = resource({
    params: () => this.path(),
    loader: ({ params, abortSignal }) => fetchJson<FailedMessages>(`${params}?limit=5`, { signal: abortSignal }),
  });

  protected async replay(): Promise<void> {
    await this.toasts.attempt(async () => {
      const { count } = await fetchJson<Count>(`${this.path()}/replay`, { method: 'POST' });
      this.toasts.show({ text: t.pipeline.replayed(count) });
    });
  }
}
