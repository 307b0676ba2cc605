import { Component, computed, input } from '@angular/core';
import type { Failure } from '@reelpipe/contracts';
import { explainFailure } from '../i18n/describe-error.ts';
import { Icon } from '../ui/icon.ts';

@Component({
  selector: 'rp-failure',
  imports: [Icon],
  template: `
    <rp-icon name="alert" class="danger" />
    <strong class="danger">{{ words()[0] }}</strong>
    <p class="small">{{ words()[1] }}</p>
  `,
  styles: `
    :host {
      display: grid;
      grid-template-columns: auto 1fr;
      align-content: end;
      gap: 0.25rem 0.5rem;
      padding: 0.875rem;
      background: var(--danger-soft);
    }
    rp-icon {
      margin-top: 0.125rem;
    }
    strong {
      font-weight: 600;
    }
    p {
      grid-column: 2;
      overflow-wrap: anywhere;
    }
  `,
})
export class FailurePanel {
  readonly failure = input.required<Failure>();
  protected readonly words = computed(() => explainFailure(this.failure()));
}
