import { scan } from './scan.ts';

export const SEPARATORS = [',', ';', '|'];

/** What follows a comma inside a link: a number, more path or query, or a file name. */
const MORE_LINK = /^(\d+$|.*[/=&]|.*\.\w+$)/;

/**
 * The separator, when the lines are a table's rows. A link may hold commas too, so it takes a sign: a header, a link
 * that begins a later cell, or words in the cell after a link.
 */
export function tableSeparator(lines: string[]): string | undefined {
  const firstLinks = [...new Set(lines)].map((line) => ({ line, link: scan(line, () => undefined)[0] }));
  const rows = firstLinks.flatMap(({ line, link }) => (link ? [{ line, ...link }] : []));
  const above = lines.slice(0, lines.indexOf(rows[0]?.line ?? ''));

  return SEPARATORS.find((separator) => {
    const isHeader = (line: string) =>
      line
        .split(separator)
        .slice(1)
        .some((cell) => /^[\p{L}"]/u.test(cell));
    if (above.some(isHeader)) return true;
    if (!rows.every(({ line }) => line.includes(separator))) return false;
    return rows.some(({ line, start, end }) => {
      if (start > 0) return line[start - 1] === separator;
      const cells = line.slice(0, end).split(separator).slice(1);
      const goesOn = rows.length > 1 || /^\s+[^\s#]/.test(line.slice(end));
      return goesOn && cells.length > 0 && !cells.every((cell) => /^\d*$/.test(cell)) && !MORE_LINK.test(cells.join());
    });
  });
}
