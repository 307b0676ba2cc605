import { Component, input, signal } from '@angular/core';
import { t } from '../i18n/index.ts';
import { Icon } from './icon.ts';

@Component({
  selector: 'rp-copy-button',
  imports: [Icon],
  template: `
    <button type="button" class="button compact" (click)="copy()" (blur)="copied.set(false)">
      <rp-icon [name]="copied() ? 'check' : 'copy'" />
      <span aria-live="polite">{{ copied() ? t.copied : label() }}</span>
    </button>
  `,
})
export class CopyButton {
  readonly label = input.required<string>();
  /** The element whose text is copied. It stays selected if the browser refuses. */
  readonly source = input.required<HTMLElement>();
  protected readonly copied = signal(false);
  protected readonly t = t;

  protected copy(): void {
    getSelection()?.selectAllChildren(this.source());
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- navigator.clipboard does not exist over plain HTTP.
    this.copied.set(document.execCommand('copy'));
    if (this.copied()) getSelection()?.removeAllRanges();
  }
}
