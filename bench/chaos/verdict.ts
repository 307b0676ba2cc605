import { isDeepStrictEqual } from 'node:util';
import { BUCKETS } from '@reelpipe/contracts';
import { objectsOf, present } from '@reelpipe/data';
import { openStackData, processesMarked } from '@reelpipe/e2e';
import { readSettings, storageSettings } from '@reelpipe/runtime';
import { openStorage } from '@reelpipe/storage';

async function wholeGallery(api, cursor = '') {
  const { items, nextCursor } = await api.get(`downloads?limit=200${cursor && `&cursor=${cursor}`}`);
  return nextCursor ? [...items, ...(await wholeGallery(api, nextCursor))] : items;
}

/** What is not yet as it should be after a round. Sweeps take their time, so the caller asks until nothing is. */
export async function leftovers({ api, servers, endings, mark }, accepted, idleProcesses) {
  const data = openStackData(servers.env);
  try {
    const gallery = await wholeGallery(api);
    const records = await data.downloads.findMany([...gallery.map(({ id }) => id), ...accepted.keys()]);
    const truth = [...records.values()].sort((a, b) => (a.order < b.order ? 1 : -1)).map(present);
    const named = new Set([...records.values()].flatMap(({ files }) => objectsOf(files).map(({ name }) => name)));
    const stored = new Set((await api.objectsOf()).map(({ name }) => name));
    const storage = openStorage(readSettings(storageSettings, servers.env));
    const uploads = (await Promise.all(BUCKETS.map((bucket) => storage.unfinishedUploads(bucket)))).flat();
    const events = Map.groupBy(endings.values(), ({ data: { id } }) => id);
    const eventsOf = (id) => (events.get(id) ?? []).map(({ type }) => type).join();
    const { steps } = await api.get('status');
    const processes = processesMarked(mark);
    const ids = [...accepted.keys()];
    return [
      ...ids
        .filter((id) => records.get(id)?.state !== 'finished')
        .map((id) => `${id} is not finished: ${JSON.stringify(records.get(id))}`),
      ...ids.filter((id) => eventsOf(id) !== 'download.finished').map((id) => `${id} ended as [${eventsOf(id)}]`),
      ...((await data.cache.isWhole()) && isDeepStrictEqual(gallery, truth)
        ? []
        : ['the gallery differs from MongoDB']),
      ...[...stored.difference(named)].map((name) => `stray object ${name}`),
      ...[...named.difference(stored)].map((name) => `missing object ${name}`),
      ...uploads.map(({ name }) => `unfinished upload ${name}`),
      ...(await api.scratchOf()).map((name) => `scratch folder ${name}`),
      ...steps
        .filter(({ waiting, running, failed }) => waiting + running + failed > 0)
        .map((step) => `messages left: ${JSON.stringify(step)}`),
      ...(processes.length > idleProcesses
        ? [`${processes.length - idleProcesses} processes too many:\n${processes.join('\n')}`]
        : []),
    ];
  } finally {
    await data.close();
  }
}

/** Reads every file back. */
export async function damagedFiles({ api }, accepted) {
  const damaged = [];
  for (const [id, { frames, seconds }] of accepted) {
    const { playUrl, audioDownloadUrl, warnings } = await api.download(id);
    const [video, audio] = await Promise.all([playUrl, audioDownloadUrl].map(api.probe));
    if (video.frames !== frames || Math.abs(audio.seconds - seconds) > 0.2 || warnings.length > 0) {
      damaged.push(
        `${id} has ${video.frames} of ${frames} frames, ${audio.seconds} of ${seconds} s of sound and ${warnings.length} warnings`,
      );
    }
  }
  return damaged;
}
