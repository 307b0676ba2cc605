import { expect, test } from 'vitest';
import { deleted, useData } from './harness.ts';

const lab = useData();

test.each([
  ['failed', 'queued'],
  ['cancelled', 'queued'],
  ['finished', 'finished'],
  ['downloading', 'downloading'],
])('a request over a %s record shows as %s', async (state, shown) => {
  const { id } = await lab.insert('v', { state });
  await lab.data.gallery.markPending([lab.command('v')]);
  expect(await lab.data.gallery.get(id)).toMatchObject({ state: shown, title: 'v' });
  expect(await lab.list({ state: shown })).toMatchObject({ total: 1 });
  expect(await lab.list()).toMatchObject({ total: 1 });
});

test('a request shows over a tombstone until a record reflects it, and not after a later delete', async () => {
  const command = lab.command('v');
  await lab.data.gallery.markPending([command]);
  await lab.data.downloads.change(command.id, () => deleted(command.id, command.at - 1));
  expect(await lab.list()).toMatchObject({ total: 1, items: [{ id: command.id, state: 'queued' }] });
  expect(await lab.data.gallery.pendingBefore(Date.now())).toEqual([command]);

  await lab.data.downloads.change(command.id, () => deleted(command.id, command.at + 1));
  expect(await lab.data.gallery.get(command.id)).toBeNull();
  expect(await lab.data.gallery.pendingBefore(Date.now())).toEqual([]);
});

test("a request is withdrawn by its own failed publish, not by another's", async () => {
  const [first, second] = [lab.command('v'), lab.command('v')];
  await lab.data.gallery.markPending([first, second]);
  await lab.data.gallery.clearPending([second]);
  expect((await lab.list()).total).toBe(1);
  await lab.data.gallery.clearPending([first]);
  expect((await lab.list()).total).toBe(0);
});
