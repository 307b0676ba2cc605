// The rehearsal calls this, and the Containers workflow runs it against real Docker, with nothing installed:
// node main-job.ts ORIGIN LINK
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 300_000;

/** Opens the page, adds a link, and fetches its MP4 and MP3. Resolves to the finished download. */
export async function mainJob(origin, link, password) {
  const headers = password ? { authorization: `Bearer ${password}` } : {};
  async function ask(path, request) {
    const response = await fetch(new URL(path, origin), { headers, ...request });
    assert.ok(response.ok, `${path} answered ${response.status}`);
    return response;
  }

  const [, script] = /<script src="(main[^"]+)"/.exec(await (await ask('/')).text());
  await ask(script);
  if (password) assert.equal((await fetch(`${origin}/api/downloads`)).status, 401);

  const { accepted } = await (await ask('/api/downloads', { method: 'POST', body: link })).json();
  const deadline = Date.now() + PATIENCE_MS;
  let download;
  do {
    await sleep(250);
    download = await (await ask(`/api/downloads/${accepted[0].id}`)).json();
  } while (!['finished', 'failed'].includes(download.state) && Date.now() < deadline);
  assert.equal(download.state, 'finished', JSON.stringify(download));

  const bytesOf = async (path) => Buffer.from(await (await ask(path)).arrayBuffer());
  assert.equal((await bytesOf(download.videoDownloadUrl)).toString('latin1', 4, 8), 'ftyp');
  assert.equal((await bytesOf(download.audioDownloadUrl)).toString('latin1', 0, 3), 'ID3');
  return download;
}

if (import.meta.main) console.log(await mainJob(process.argv[2], process.argv[3], process.env.REELPIPE_PASSWORD));
