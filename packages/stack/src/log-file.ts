import { appendFileSync, renameSync, statSync } from 'node:fs';

const MAX_BYTES = 10_000_000;

/** Appends to a log. A full one becomes `PATH.1`, in place of the one before. */
export function appendToLog(path: string, text: string): void {
  try {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, text, { mode: 0o600 });
  } catch {
    // A full disk must not stop the servers: people need them to delete something.
  }
}
