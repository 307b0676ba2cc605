const EVERYWHERE =
  /^(utm_\w*|(fb|g|d|y|tw|tt|ms)clid|msclkid|[gw]braid|gclsrc|gad_(source|campaignid)|srsltid|igsh(id)?|mibextid|mc_[ce]id|mkt_tok|_hs(enc|mi)|_g(a|l)|ref_(src|url)|li_fat_id|(mtm|pk)_(campaign|source|medium|content|keyword|kwd)|oly_(anon|enc)_id|vero_id|s_cid)$/i;

/** Names that track, or give a start time, on one site but may pick the video on another. */
const BY_SITE: [host: RegExp, names: RegExp][] = [
  [/(^|\.)tiktok\.com$/, /^(_r|_t|is_from_webapp|is_copy_url|sender_device|web_id|share_\w+|lang|q|t)$/],
  [/(^|\.)vimeo\.com$/, /^(share|fl|fe)$/],
  [/(^|\.)reddit\.com$/, /^(share_id|rdt|ref|ref_source)$/],
  [/(^|\.)twitch\.tv$/, /^(t|tt_content|tt_medium|sr)$/],
  [/(^|\.)soundcloud\.com$/, /^(in|ref|p|c)$/],
  [/(^|\.)bilibili\.com$/, /^(spm_id_from|vd_source|share_\w+|t)$/],
];

/** The query without what only tracks. The rest keeps its order and spelling, since a signature may cover them. */
export function withoutTracking({ hostname, search, searchParams }: URL): string {
  const ofSite = BY_SITE.find(([host]) => host.test(hostname))?.[1];
  // `si` is a share id, except in an Azure signature, which it is part of.
  const tracks = (name: string) => EVERYWHERE.test(name) || ofSite?.test(name) || (name === 'si' && !isSigned);
  const isSigned = searchParams.has('sig');
  const kept = search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !tracks(pair.split('=', 1).join()));
  return kept.length ? `?${kept.join('&')}` : '';
}
