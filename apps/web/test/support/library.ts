import { commandSchema, DEFAULT_OPTIONS, REGISTER_ORDER } from '@reelpipe/contracts';
import { addCommands, newRecord, sortKey } from '@reelpipe/data';
import { end, pipeline } from '@reelpipe/pipeline';
import { bufferContent, newObjectName } from '@reelpipe/storage';
import { inject } from 'vitest';
import { newLink } from './web.ts';

const EXTENSIONS = { video: 'mp4', audio: 'mp3', image: 'jpg' };

/**
 * Stores a download as a worker would.
 * `contents` holds its files' bytes by bucket, and a higher `rank` is nearer its playlist's top.
 */
export async function store(web, { playlist, rank = 0, ...fields } = {}, contents = {}) {
  const record = newRecord(addCommands([newLink()], DEFAULT_OPTIONS)[0]);
  const places = playlist ? { [playlist]: sortKey(0, rank, record.id) } : {};
  const files = {};
  for (const [bucket, content] of Object.entries(contents)) {
    const bytes = Buffer.from(content);
    files[bucket] = { name: newObjectName({ ...record, extension: EXTENSIONS[bucket] }), size: bytes.length };
    await web.storage.put(bucket, files[bucket].name, bufferContent(bytes));
  }
  await web.data.downloads.change(record.id, () => ({
    ...record,
    state: 'finished',
    finishedAt: new Date(),
    places,
    files,
    ...fields,
  }));
  return { ...(await web.data.gallery.get(record.id)), files };
}

/** A worker that hosts only the first step, and notes each command that reaches it. */
export async function startRegister(handle = () => undefined) {
  const commands = [];
  const register = (command) => {
    handle(command);
    commands.push(command);
    return end();
  };
  const runner = await pipeline('downloads', commandSchema)
    .step('register', register, REGISTER_ORDER)
    .run({
      url: inject('servers').REELPIPE_AMQP_URL,
      workerId: 'one',
      details: () => ({ freeBytes: 5, ytdlpVersion: '1' }),
    });
  return {
    typesFor: (id) => commands.filter((command) => command.id === id).map(({ type }) => type),
    commands,
    [Symbol.asyncDispose]: () => runner.stop(),
  };
}
