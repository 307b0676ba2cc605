/** For an input's `pattern`: seconds, `1:23` or `1:02:03`, with a fraction after a point or a comma. */
export const CLOCK_PATTERN = String.raw`\s*\d+(:[0-5]?\d){0,2}([.,]\d+)?\s*`;

/** Null for a blank, and NaN for what is not a time. */
export function parseClock(text: string): number | null {
  if (!text.trim()) return null;
  if (!new RegExp(`^${CLOCK_PATTERN}$`).test(text)) return NaN;
  return text.split(':').reduce((seconds, part) => seconds * 60 + Number(part.replace(',', '.')), 0);
}
