import { Component, input, signal } from '@angular/core';
import { t } from '../i18n/index.ts';
import { Icon } from '../ui/icon.ts';
import { Modal } from '../ui/modal.ts';
import { FeedAddress } from './feed-address.ts';

@Component({
  selector: 'rp-feed-button',
  imports: [FeedAddress, Icon, Modal],
  template: `
    <button class="button compact" (click)="open.set(true)"><rp-icon name="feed" />{{ t.feed.title }}</button>
    @if (open()) {
      <rp-modal [heading]="t.feed.title" [subheading]="name()" (closed)="open.set(false)">
        <rp-feed-address [feed]="feed()" [name]="name()" />
      </rp-modal>
    }
  `,
})
export class FeedButton {
  readonly feed = input.required<string>();
  readonly name = input.required<string>();
  protected readonly open = signal(false);
  protected readonly t = t;
}
