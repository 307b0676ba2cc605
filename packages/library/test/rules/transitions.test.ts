import { command } from '@reelpipe/data';
import { expect, test } from 'vitest';
import { withPoster } from '../../src/downloads/files.ts';
import { alsoWantedAs } from '../../src/downloads/request.ts';
import { afterCommand } from '../../src/downloads/after-command.ts';
import * as to from '../../src/downloads/transitions.ts';
import { addCommand, record } from '../records.ts';

const ERROR = { code: 'network', message: 'No answer.' };
const OUTCOME = { tagged: {}, chapters: [], warnings: [], durationSeconds: 3, width: 320, height: 180 };

test.each([
  ['queued', 'queued', 'queued', 'cancelled'],
  ['held', 'held', 'held', 'cancelled'],
  ['encoding', 'encoding', 'encoding', 'cancelled'],
  ['finished', 'finished', 'finished', 'finished'],
  ['failed', 'held', 'held', 'failed'],
  ['cancelled', 'held', 'held', 'cancelled'],
])('%s becomes %s when added, %s when retried, and %s when cancelled', (state, ...expected) => {
  const before = record({ state });
  const commands = [addCommand(), ...['retry', 'cancel', 'delete'].map((type) => command(type, before.id))];
  expect(commands.map((each) => afterCommand(before, each).state)).toEqual([...expected, 'deleted']);
});

test('a command that comes again after its own run has failed begins nothing', () => {
  const add = addCommand();
  expect(afterCommand(to.failed(afterCommand(null, add), ERROR, null), add).state).toBe('failed');
});

test('a command for an unknown id leaves only its time, which never falls', () => {
  const late = afterCommand(null, { ...command('retry', 'a'), at: 9 });
  expect(afterCommand(late, { ...command('cancel', 'a'), at: 5 })).toMatchObject({ state: 'deleted', commandAt: 9 });
});

test('a restart forgets the ending, and voids the run before it', () => {
  const ended = to.announced(to.failed(record(), ERROR, 'details'));
  const again = to.released(to.restarted(ended, 'next'), new Date());
  expect(again).toMatchObject({ state: 'queued', error: null, errorDetails: null, announced: false });
  expect([to.isCurrent(again, ended), to.isCurrent(again, again), to.isCurrent(to.backInQueue(again), again)]).toEqual([
    false,
    true,
    false,
  ]);
});

test('waiting is written once for a reason, and ends with the next stage', () => {
  const busy = { reason: 'site_busy', until: null, cause: null };
  const waiting = to.waitingFor(record({ state: 'downloading' }), busy);
  expect(waiting).toMatchObject({ state: 'queued', waiting: busy });
  expect(to.waitingFor(waiting, busy)).toBeUndefined();
  expect(to.atStage(waiting, 'downloading')).toMatchObject({ state: 'downloading', waiting: null });
});

test("finishing keeps the poster, takes what was measured, and fills gaps from the file's tags", () => {
  const [image, video] = [
    { name: 'i', size: 1 },
    { name: 'v', size: 2 },
  ];
  const running = withPoster(record({ title: 'From the page', durationSeconds: 4 }), image);
  expect(to.finished(running, { video }, { ...OUTCOME, tagged: { title: 'Tag', album: 'Evenings' } })).toMatchObject({
    state: 'finished',
    files: { image, video },
    title: 'From the page',
    album: 'Evenings',
    durationSeconds: 3,
    width: 320,
  });
});

test.each([
  [{ direct: false, places: { a: '1' } }, 'deleted'],
  [{ direct: true, places: { a: '1' } }, 'queued'],
  [{ direct: false, places: { a: '1', b: '1' } }, 'queued'],
])('an entry with %j is %s once playlist a drops it', (fields, state) => {
  expect(to.droppedFrom(record(fields), 'a').state).toBe(state);
});

test('a duplicate hands over all that wanted it, and becomes a pointer', () => {
  const duplicate = record({ pinned: true, places: { a: '1' } });
  const original = record({ id: 'first', direct: false, places: { b: '2' } });
  expect(alsoWantedAs(original, duplicate)).toMatchObject({ direct: true, pinned: true, places: { a: '1', b: '2' } });
  expect(to.mergedInto(duplicate, original.id)).toMatchObject({ state: 'deleted', mergedInto: 'first' });
});

test.each([
  [{ held: 1, finished: 1 }, 'downloading', []],
  [{ finished: 2 }, 'finished', []],
  [{ finished: 1, failed: 1 }, 'finished', ['entries_failed']],
  [{ failed: 2 }, 'failed', []],
])('a playlist whose entries are %j is %s', (counts, state, warnings) => {
  const playlist = to.listed(record());
  expect(to.tallied(playlist, counts)).toMatchObject({
    state,
    entries: { total: 2 },
    warnings: warnings.map((code) => ({ code })),
  });
  expect(to.tallied(to.cancelled(playlist), counts).state).toBe('cancelled');
});

test('a wait for a time of its own ends when someone asks again, and the run keeps its token', () => {
  const until = new Date(Date.now() + 3_600_000);
  const waiting = to.backInQueue(record(), { waiting: { reason: 'retry', until: until.toISOString(), cause: ERROR } });
  expect(waiting.dueAt).toEqual(until);
  for (const type of ['retry', 'next']) {
    const asked = afterCommand(waiting, command(type, waiting.id));
    expect([asked.run, asked.waiting, asked.dueAt < until, asked.nextAt !== null]).toEqual([
      waiting.run,
      null,
      true,
      type === 'next',
    ]);
  }
});
