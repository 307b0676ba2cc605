import { Component } from '@angular/core';
import { t } from '../i18n/index.ts';
import { typedClip } from './chosen-options.ts';

@Component({
  selector: 'rp-clip-fields',
  template: `
    <span aria-hidden="true">{{ t.options.clip }}</span>
    <div>
      <input
        #start
        class="field"
        placeholder="0:00"
        [attr.aria-label]="t.options.clipStart"
        [value]="clip().start"
        (input)="clip.set({ start: start.value, end: end.value })"
      />
      <span class="muted" aria-hidden="true">–</span>
      <input
        #end
        class="field"
        placeholder="1:23"
        [attr.aria-label]="t.options.clipEnd"
        [value]="clip().end"
        (input)="clip.set({ start: start.value, end: end.value })"
      />
    </div>
  `,
  styles: `
    :host {
      display: contents;
    }
    div {
      display: flex;
      align-items: center;
      gap: 0.5rem;
    }
    input {
      width: 6rem;
    }
  `,
})
export class ClipFields {
  protected readonly clip = typedClip;
  protected readonly t = t;
}
