import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { appPath } from '../paths.ts';
import { check, type Finding } from './finding.ts';

type Inspection =
  | { ok: true; title: string | null; kind: string }
  | { ok: false; code: string; message: string; details?: string | null };

/** The worker's own code tries the link, so its guard and its error codes are the ones that speak. */
export const checkLink = (link: string, env: NodeJS.ProcessEnv): Promise<Finding> =>
  check('link', 'Fix the problems above first.', async () => {
    const { stdout } = await promisify(execFile)(process.execPath, [appPath('worker', 'dist/inspect.js'), link], {
      env,
    });
    const found = JSON.parse(stdout) as Inspection;
    if (found.ok) return `a ${found.kind}: ${found.title ?? link}`;
    return {
      state: 'problem',
      detail: found.details ? `${found.code}: ${found.details}` : found.code,
      fix: found.message,
    };
  });
