import { t } from '../i18n/index.ts';

const WORDS: Partial<Record<string, { name: string; does: string }>> = t.pipeline.steps;

export const stepWords = (step: string): { name: string; does: string } => WORDS[step] ?? { name: step, does: '' };
