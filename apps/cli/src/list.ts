import { LIMITS, type Download, type DownloadPage } from '@reelpipe/contracts';
import { openApi, type ApiFlags } from './api.ts';
import { formatBytes, printJson, printTable } from './output.ts';

interface Flags extends ApiFlags {
  state?: string;
  playlist?: string;
  limit: number;
  all?: boolean;
}

export default async function list(words: string[], flags: Flags): Promise<void> {
  const api = await openApi(flags);
  const wanted = flags.all ? Infinity : flags.limit;
  const query = new URLSearchParams({ q: words.join(' '), state: flags.state ?? '', playlist: flags.playlist ?? '' });
  const items: Download[] = [];
  let page: DownloadPage;
  do {
    query.set('limit', String(Math.min(wanted - items.length, LIMITS.pageSize)));
    page = await api.call(`/api/downloads?${query.toString()}`);
    items.push(...page.items);
    query.set('cursor', page.nextCursor ?? '');
  } while (page.nextCursor && items.length < wanted);

  if (flags.json) printJson({ items, total: page.total });
  else if (items.length === 0) console.error('No downloads.');
  else {
    printTable([['ID', 'STATE', 'SIZE', 'TITLE'], ...items.map(row)]);
    if (page.nextCursor) console.error(`${items.length} of ${page.total}. Add --all for the rest.`);
  }
}

const row = ({ id, state, error, sizeBytes, title, url }: Download): string[] => [
  id,
  error ? `${state} (${error.code})` : state,
  sizeBytes === null ? '' : formatBytes(sizeBytes),
  title ?? url,
];
