import { Component, inject } from '@angular/core';
import { LinkBox } from '../adding/link-box.ts';
import { t } from '../i18n/index.ts';
import { Browser } from './browser.ts';
import { Library } from './library.ts';
import { Welcome } from './welcome.ts';

@Component({
  selector: 'rp-library-view',
  imports: [Browser, LinkBox, Welcome],
  template: `
    <h1 class="unseen">{{ t.views.library }}</h1>
    <rp-link-box />
    <rp-browser [listing]="listing"><rp-welcome /></rp-browser>
  `,
})
export class LibraryView {
  protected readonly listing = inject(Library).listing;
  protected readonly t = t;
}
