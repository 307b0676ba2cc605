import type { StandardSchemaV1 } from '@standard-schema/spec';
import { InvalidMessageError } from './errors.ts';

const MAX_ISSUES_NAMED = 5;

function describe({ path = [], message }: StandardSchemaV1.Issue): string {
  const place = path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.');
  return place ? `${place}: ${message}` : message;
}

export async function validate(schema: StandardSchemaV1, value: unknown): Promise<unknown> {
  const result = await schema['~standard'].validate(value);
  if (!result.issues) return result.value;
  const issues = result.issues.slice(0, MAX_ISSUES_NAMED).map(describe).join('; ');
  throw new InvalidMessageError(`The message does not fit its schema: ${issues}`);
}
