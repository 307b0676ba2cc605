import { expect, test } from 'vitest';
import { complete, link, reelpipe, request } from '../support/use-stack.ts';

const failuresOf = async ({ id }) => (await reelpipe(['failed', 'list', '--id', id, '--json'])).json().items;
const stateOf = async ({ id }) => (await (await request(`/api/downloads/${id}`)).json()).state;

test('failed messages are listed, replayed and purged', async () => {
  const [healed, dead] = await complete(link('tiny', 'healed', { status: 404, times: 1 }), link('gone', 'for-good'));
  for (const download of [healed, dead])
    await expect.poll(() => failuresOf(download)).toMatchObject([{ step: 'metadata', attempts: 1 }]);

  expect((await reelpipe(['failed', 'replay', 'metadata', '--id', healed.id])).stdout).toBe('Replayed 1 message.\n');
  await expect.poll(() => stateOf(healed)).toBe('finished');
  expect((await reelpipe(['failed', 'purge', '--id', dead.id, '--json'])).json()).toEqual({ count: 1 });
  expect([await failuresOf(dead), await stateOf(dead)]).toEqual([[], 'failed']);
});
