import { Refusal } from './http/problem.ts';

const HEADER = '# Netscape HTTP Cookie File';
/** Domain, subdomains too, path, secure, expiry, name and value. An editor may have trimmed an empty value's tab. */
const COOKIE =
  /^(#HttpOnly_)?(\S+)\t(TRUE|FALSE)\t([^\t]*)\t(TRUE|FALSE)\t(-?\d*)(?:\.\d+)?\t([^\t]*)(?:\t([^\t]*))?$/i;

const refuse = (detail: string): Refusal => new Refusal(400, 'invalid_cookies', detail);

/** The file in the strict form that yt-dlp loads. A refusal never quotes a line, since each holds a secret. */
export function cleanCookieFile(text: string): string {
  if (/^\s*[[{]/.test(text)) throw refuse('This is JSON. Export the cookies in Netscape format, as cookies.txt.');
  const cookies = text.split(/\r\n?|\n/).flatMap((raw, index) => {
    const line = raw.trimStart();
    if (line === '' || /^#(?!HttpOnly_)/.test(line)) return [];
    const [, httpOnly = '', domain, subdomains = '', path, secure = '', expiry = '', name, value = ''] =
      COOKIE.exec(line) ?? [];
    if (!domain)
      throw refuse(
        `Line ${index + 1} is not a cookie in Netscape format, which has seven fields with tabs between them. Upload cookies.txt as it was exported.`,
      );
    // Python refuses the whole file when a domain's leading dot and its flag disagree.
    const isWide = domain.startsWith('.') || subdomains.toUpperCase() === 'TRUE';
    const scope = isWide ? [domain.replace(/^\.?/, '.'), 'TRUE'] : [domain, 'FALSE'];
    return (
      httpOnly + [...scope, path, secure.toUpperCase(), expiry.startsWith('-') ? '0' : expiry, name, value].join('\t')
    );
  });
  if (cookies.length === 0) throw refuse('This file holds no cookies. Sign in to the site, then export them again.');
  return [HEADER, ...cookies, ''].join('\n');
}
