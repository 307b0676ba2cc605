import { Injectable, inject, signal } from '@angular/core';
import type { Download } from '@reelpipe/contracts';
import { type Toast, Toasts } from '../core/toasts.ts';
import { t } from '../i18n/index.ts';
import { Commands, sendBulk } from './commands.ts';

/** Browsers let 64 kB of requests outlive their page. */
const KEEPALIVE_IDS = 2500;

/** A delete hides its cards at once and is sent when the chance to undo has passed, or the page goes away. */
@Injectable({ providedIn: 'root' })
export class Deletions {
  private readonly toasts = inject(Toasts);
  private readonly commands = inject(Commands);
  /** Each id with its `createdAt`, so that the same link added anew is not hidden. */
  readonly hidden = signal<ReadonlyMap<string, string>>(new Map());
  private readonly undoable = new Set<Toast>();

  constructor() {
    const sendAll = (): void => {
      for (const toast of this.undoable) this.toasts.dismiss(toast);
    };
    addEventListener('pagehide', sendAll);
    // A phone may discard a hidden page without any further event.
    document.addEventListener('visibilitychange', sendAll);
  }

  hides({ id, createdAt }: Download): boolean {
    return this.hidden().get(id) === createdAt;
  }

  delete(downloads: Download[]): void {
    const ids = downloads.map(({ id }) => id);
    this.hidden.update((hidden) => new Map([...hidden, ...downloads.map((d) => [d.id, d.createdAt] as const)]));
    const toast: Toast = {
      text: t.selection.deleted(ids.length),
      undo: () => {
        this.undoable.delete(toast);
        this.restore(ids);
      },
      settle: () => {
        this.undoable.delete(toast);
        void this.send(ids.filter((id) => this.hidden().has(id)));
      },
    };
    this.undoable.add(toast);
    this.toasts.show(toast);
  }

  restore(ids: string[]): void {
    const hidden = new Map(this.hidden());
    for (const id of ids) hidden.delete(id);
    this.hidden.set(hidden);
  }

  private async send(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    const sent = await this.toasts.attempt(async () => {
      await sendBulk({ action: 'delete', ids }, ids.length <= KEEPALIVE_IDS);
      this.commands.lastSentAt.set(Date.now());
    });
    if (!sent) this.restore(ids);
  }
}
