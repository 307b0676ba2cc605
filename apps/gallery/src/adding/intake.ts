import { Component, inject, signal } from '@angular/core';
import { Navigation } from '../core/navigation.ts';
import { isTyping } from '../core/typing.ts';
import { t } from '../i18n/index.ts';
import { Icon } from '../ui/icon.ts';
import { Adder } from './adder.ts';

/** The ways in besides the box: a paste or a drop anywhere on the page, and a phone's share sheet. */
@Component({
  selector: 'rp-intake',
  imports: [Icon],
  host: {
    '(document:paste)': 'paste($event)',
    '(document:dragstart)': 'ownDrag.set(true)',
    '(document:dragend)': 'ownDrag.set(false)',
    '(document:dragover)': 'hover($event)',
    '(document:dragleave)': 'leave($event)',
    '(document:drop)': 'drop($event)',
  },
  template: `
    @if (hovering()) {
      <p><rp-icon name="download" />{{ t.add.drop }}</p>
    }
  `,
  styles: `
    p {
      position: fixed;
      inset: 0.75rem;
      z-index: 9;
      display: grid;
      place-content: center;
      justify-items: center;
      gap: 1rem;
      border: 2px dashed var(--accent);
      border-radius: 1.25rem;
      background: color-mix(in srgb, var(--page) 92%, transparent);
      font-size: 1.25rem;
      font-weight: 600;
      pointer-events: none;
      --icon-size: 2rem;
    }
  `,
})
export class Intake {
  private readonly adder = inject(Adder);
  private readonly navigation = inject(Navigation);
  protected readonly hovering = signal(false);
  protected readonly ownDrag = signal(false);
  protected readonly t = t;

  constructor() {
    const query = this.navigation.query();
    const shared = new Set(['url', 'text', 'title'].map((name) => query.get(name)).filter(Boolean));
    if (shared.size === 0) return;
    // Any website can send a browser to this address, so a share waits in the box for a tap.
    this.adder.offer([...shared].join('\n'), t.add.shared);
    this.navigation.replace('./');
  }

  protected paste(event: ClipboardEvent): void {
    if (!event.clipboardData || (isTyping(event) && event.clipboardData.getData('text/plain'))) return;
    event.preventDefault();
    this.take(event.clipboardData);
  }

  protected hover(event: DragEvent): void {
    if (this.ownDrag()) return;
    event.preventDefault();
    this.hovering.set(this.takesDrops());
  }

  protected leave({ relatedTarget }: DragEvent): void {
    if (!relatedTarget) this.hovering.set(false);
  }

  protected drop(event: DragEvent): void {
    if (this.ownDrag() || !event.dataTransfer) return;
    event.preventDefault();
    this.hovering.set(false);
    if (this.takesDrops()) this.take(event.dataTransfer);
  }

  /** A file dropped on Settings is likely cookies.txt, whose host names must not be taken for links. */
  private takesDrops(): boolean {
    return this.navigation.view() !== 'settings';
  }

  private take(data: DataTransfer): void {
    const text = data.getData('text/uri-list') || data.getData('text/plain');
    // A file comes with its own name or file: address as text, and a dragged link may come with its picture.
    if (data.files.length && !/https?:/i.test(text)) for (const file of data.files) void this.adder.add(file);
    else if (text.trim()) void this.adder.add(text);
  }
}
