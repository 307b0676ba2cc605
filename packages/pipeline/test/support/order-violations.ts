export const BROKER = 'the broker';

/** Each way in which the journal breaks the promise of order. */
export function violations(journal) {
  const found = [];
  const lastDone = new Map();
  const lastStart = new Map();
  const crashes = [];
  const crashedSince = ({ workerId, crashesBefore }) =>
    crashes.slice(crashesBefore).some((victim) => victim === workerId || victim === BROKER);
  let victim;
  for (const entry of journal) {
    const { type, key, sequence, workerId } = entry;
    if (type === 'killing') victim = entry.victim;
    if (type === 'killed') [victim] = [undefined, crashes.push(entry.victim)];
    if (key === undefined) continue;
    const done = lastDone.get(key) ?? { sequence: -1 };
    const mayRepeat = () => crashedSince(done) || victim === done.workerId || victim === BROKER;
    const isInOrder = sequence === done.sequence + 1 || (sequence === done.sequence && mayRepeat());
    if (!isInOrder) found.push({ problem: `follows ${done.sequence}`, ...entry });
    if (type === 'start') lastStart.set(key, workerId);
    else lastDone.set(key, { sequence, workerId, crashesBefore: crashes.length });
    if (type === 'done' && lastStart.get(key) !== workerId) found.push({ problem: 'overlaps', ...entry });
  }
  return found;
}
