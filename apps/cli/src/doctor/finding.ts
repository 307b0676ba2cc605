import { hideCredentials } from '@reelpipe/runtime';

export interface Finding {
  name: string;
  state: 'ok' | 'warning' | 'problem';
  detail: string;
  fix?: string;
}

export type Verdict = string | Omit<Finding, 'name'>;

/** `look` returns what it saw, or throws what is wrong, to which `fix` is the answer. */
export async function check(name: string, fix: string, look: () => Promise<Verdict> | Verdict): Promise<Finding> {
  try {
    const verdict = await look();
    return typeof verdict === 'string' ? { name, state: 'ok', detail: verdict } : { name, ...verdict };
  } catch (error) {
    return { name, state: 'problem', detail: hideCredentials((error as Error).message), fix };
  }
}
