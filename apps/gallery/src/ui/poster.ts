import { Component, input, linkedSignal } from '@angular/core';
import { Icon, type IconName } from './icon.ts';

/** A 16:9 tile that has its size before its picture loads, and an icon when there is none. */
@Component({
  selector: 'rp-poster',
  imports: [Icon],
  template: `
    <rp-icon [name]="icon()" />
    @if (shown(); as src) {
      <img alt="" decoding="async" [src]="src" (error)="shown.set(null)" />
    }
  `,
  styles: `
    :host {
      position: relative;
      display: grid;
      place-items: center;
      aspect-ratio: 16 / 9;
      overflow: hidden;
      background: var(--sunken);
      color: var(--line-strong);
      --icon-size: 1.5rem;
    }
    img {
      position: absolute;
      inset: 0;
      width: 100%;
      height: 100%;
      object-fit: cover;
    }
  `,
})
export class Poster {
  readonly src = input.required<string | null>();
  readonly icon = input<IconName>('film');
  protected readonly shown = linkedSignal(() => this.src());
}
