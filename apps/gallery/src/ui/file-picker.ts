import { Component, output } from '@angular/core';

/** Makes a button open the browser's file chooser. */
@Component({
  selector: 'rp-file-picker',
  template: `
    <span (click)="field.click()"><ng-content /></span>
    <input #field type="file" hidden (change)="take(field)" />
  `,
  styles: ':host, span { display: contents; }',
})
export class FilePicker {
  readonly picked = output<File>();

  protected take(field: HTMLInputElement): void {
    const file = field.files?.[0];
    if (file) this.picked.emit(file);
    // Otherwise choosing the same file again would not count as a change.
    field.value = '';
  }
}
