import { missingScheme } from './scheme.ts';

export interface Span {
  start: number;
  end: number;
}

// Every repeat that can fail is bounded or begins at a word's start, which keeps the search linear.
const WITH_SCHEME = String.raw`https?://|(?<![a-z])[a-z]{2,12}(?<!https?)://`;
const WITHOUT_SCHEME = String.raw`(?<![\p{Script=Latin}\d@./\\-])(?<bare>(?:[\p{Script=Latin}\d][\p{Script=Latin}\d.-]{0,252})(?::\d{1,5})?[/?])`;
const START = new RegExp(`${WITH_SCHEME}|${WITHOUT_SCHEME}`, 'giu');

/** What no link holds, emoji that are not a parameter's value, and a separator that another link follows. */
const STOP =
  /[\s\p{Cc}"<>`\\“”„‘«»‹›…、。，；：！？（）【】「」『』《》]|(?<![=\p{Emoji_Presentation}]|\u200d|\ufe0f)\p{Emoji_Presentation}|[,;|]'?(?:https?:\/\/|www\.)/iuy;
const TRAILING = `.,;:!?'’*|([{–—`;
const CLOSERS = ')]}';
const OPENERS = '([{';

/** Where the links of one line are. `separatorAt` gives the character that ends the cell of a link that starts there. */
export function scan(line: string, separatorAt: (start: number) => string | undefined): Span[] {
  const spans: Span[] = [];
  START.lastIndex = 0;
  for (let match = START.exec(line); match; match = START.exec(line)) {
    const bare = match.groups?.bare;
    if (bare && !missingScheme(bare)) continue;
    const start = match.index;
    const stop = findStop(line, start, separatorAt(start));
    const end = trimEnd(line, start, stop);
    // A host alone, as in "is it on youtube.com?", is talk about a site.
    if (end > start + match[0].length) spans.push({ start, end });
    START.lastIndex = Math.max(stop, START.lastIndex);
  }
  return spans;
}

function findStop(line: string, start: number, separator: string | undefined): number {
  const quote = line[start - 1] === "'" ? "'" : undefined;
  const depths = [0, 0, 0];
  for (let at = start; at < line.length; at++) {
    const character = line.charAt(at);
    if (/[\w/.=&%-]/.test(character)) continue;
    STOP.lastIndex = at;
    if (character === separator || character === quote || STOP.test(line)) return at;
    const kind = Math.max(OPENERS.indexOf(character), CLOSERS.indexOf(character));
    if (kind < 0) continue;
    depths[kind] = (depths[kind] ?? 0) + (OPENERS.includes(character) ? 1 : -1);
    if (depths[kind] < 0) return at;
  }
  return line.length;
}

function trimEnd(line: string, start: number, stop: number): number {
  let end = stop;
  while (end > start && TRAILING.includes(line.charAt(end - 1))) end--;
  // An id may end in an underscore, so Markdown's emphasis goes only as far as it also stands in front.
  for (let before = start - 1; /[_~]/.test(line.charAt(before)) && line[before] === line[end - 1]; before--) end--;
  return end;
}
