import { type ResourceRef, effect, resource } from '@angular/core';
import { connection, fetchJson } from './api.ts';

/** One reply, fetched when its component appears, and again when a server that was away is back. */
export function readOnce<Reply>(path: string): ResourceRef<Reply | undefined> {
  const reply = resource({ loader: ({ abortSignal }) => fetchJson<Reply>(path, { signal: abortSignal }) });
  effect(() => {
    if (connection.reachable()) reply.reload();
  });
  return reply;
}
