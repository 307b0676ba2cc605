import { Directive, inject, input } from '@angular/core';
import { Navigation } from '../core/navigation.ts';

/** A real link to one of the page's own addresses, followed without a reload. */
@Directive({ selector: 'a[rpLink]', host: { '[href]': 'rpLink()', '(click)': 'follow($event)' } })
export class PageLink {
  readonly rpLink = input.required<string>();
  private readonly navigation = inject(Navigation);

  protected follow(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    this.navigation.go(this.rpLink());
  }
}
