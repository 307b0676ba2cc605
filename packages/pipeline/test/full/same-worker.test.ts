import { test } from 'vitest';
import { checkKilledForGood } from '../support/killed-for-good.ts';

test("on default settings, a dead worker's jobs restart elsewhere", () => checkKilledForGood({}));
