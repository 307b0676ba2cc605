/**
 * A message expires only at the head of its queue, so waits of very different lengths cannot share one. A long wait
 * is made of several whole rungs: the message comes back early, and is parked again for what remains.
 */
export const DELAY_RUNGS_MS = [1000, 4000, 20_000, 120_000] as const;

const [SHORTEST, SHORT] = DELAY_RUNGS_MS;

/** Where to park a message next. Short waits take one exact hop, which a longer one ahead holds up by under 3 s. */
export function nextHop(remainingMs: number): { rungMs: number; waitMs: number } {
  const waitMs = Math.max(1, Math.ceil(remainingMs));
  if (waitMs <= SHORT) return { rungMs: waitMs <= SHORTEST ? SHORTEST : SHORT, waitMs };
  const rungMs = DELAY_RUNGS_MS.findLast((rung) => rung <= waitMs) ?? SHORT;
  return { rungMs, waitMs: rungMs };
}
