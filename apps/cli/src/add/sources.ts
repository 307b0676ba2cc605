import { createReadStream, existsSync } from 'node:fs';
import { findLinks, LIMITS } from '@reelpipe/contracts';
import { formatBytes } from '../output.ts';
import { userPath } from '../paths.ts';

export interface Sources {
  links: string[];
  /** As they were saved: the web app decodes them and finds the links, for the page and this command alike. */
  files: { name: string; bytes: Buffer }[];
}

/** Reads everything before anything is sent, so that a mistyped file name adds nothing. */
export async function readSources(args: string[], paths: string[]): Promise<Sources> {
  const isFile = (arg: string): boolean => arg === '-' || (arg !== '' && existsSync(userPath(arg)));
  const names = new Set([...paths, ...args.filter(isFile)]);
  if (args.length + paths.length === 0) {
    if (process.stdin.isTTY) console.error('Paste links, then press Ctrl-D on an empty line.');
    names.add('-');
  }
  return { links: args.filter((arg) => !isFile(arg)).flatMap(linksIn), files: await Promise.all([...names].map(read)) };
}

function linksIn(arg: string): string[] {
  const found = /\s/.test(arg.trim()) ? findLinks(arg) : [];
  return found.length > 0 ? found : [arg];
}

async function read(path: string): Promise<Sources['files'][number]> {
  const name = path === '-' ? 'standard input' : path;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === '-'
      ? process.stdin
      : createReadStream(userPath(path))) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.requestBytes)
        throw new Error(`it is over ${formatBytes(LIMITS.requestBytes)}, so add it in parts`);
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new Error(`Cannot read ${name}: ${(cause as Error).message}.`, { cause });
  }
  return { name, bytes: Buffer.concat(chunks) };
}
