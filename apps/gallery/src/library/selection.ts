import { Injectable, signal } from '@angular/core';
import type { Download } from '@reelpipe/contracts';

@Injectable({ providedIn: 'root' })
export class Selection {
  readonly active = signal(false);
  readonly chosen = signal<ReadonlyMap<string, Download>>(new Map());
  private lastId: string | null = null;

  /** With `among`, everything from the last one toggled to this one follows it. */
  toggle(download: Download, among: Download[] = []): void {
    const ends = [this.lastId, download.id].map((id) => among.findIndex((other) => other.id === id));
    const run = ends.includes(-1) ? [download] : among.slice(Math.min(...ends), Math.max(...ends) + 1);
    const chosen = new Map(this.chosen());
    const adding = !chosen.has(download.id);
    for (const each of run) {
      if (adding) chosen.set(each.id, each);
      else chosen.delete(each.id);
    }
    this.lastId = download.id;
    this.chosen.set(chosen);
    this.active.set(true);
  }

  end(): void {
    this.lastId = null;
    this.chosen.set(new Map());
    this.active.set(false);
  }
}
