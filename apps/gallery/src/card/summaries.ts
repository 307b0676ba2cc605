import type { EntryCounts, Progress } from '@reelpipe/contracts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';

export const joined = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

export const entriesSummary = ({ total, finished, failed }: EntryCounts): string =>
  joined(t.card.ready(format.number(finished), format.number(total)), failed > 0 && t.card.failed(failed));

export const paceSummary = ({ bytesPerSecond, speed, etaSeconds }: Progress): string =>
  joined(
    speed
      ? `${format.number(speed < 10 ? speed : Math.round(speed))}×`
      : !!bytesPerSecond && `${format.bytes(bytesPerSecond)}/s`,
    etaSeconds !== null && t.card.left(format.wait(etaSeconds)),
  );
