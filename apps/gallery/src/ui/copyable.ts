import { Component, input } from '@angular/core';
import { CopyButton } from './copy-button.ts';

/** A token or an address, shown whole, with a button to copy it. */
@Component({
  selector: 'rp-copyable',
  imports: [CopyButton],
  host: { class: 'row spread' },
  template: `
    <code #code>{{ text() }}</code>
    <rp-copy-button [label]="label()" [source]="code" />
  `,
  styles: `
    :host {
      padding: 0.5rem 0.5rem 0.5rem 0.75rem;
      border-radius: var(--radius-small);
      background: var(--sunken);
    }
    code {
      flex: 1 1 12rem;
      font: 0.8125rem/1.25rem var(--mono);
      overflow-wrap: anywhere;
    }
  `,
})
export class Copyable {
  readonly text = input.required<string>();
  readonly label = input.required<string>();
}
