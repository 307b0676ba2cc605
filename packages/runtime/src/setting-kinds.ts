import { z } from 'zod';

type Kind<Value> = z.ZodType<Value, string>;

/** A setting that `parse` reads, answering undefined for bad text. `allowed` completes "NAME must be …". */
export function parsed<Value>(allowed: string, parse: (text: string) => Value | undefined): Kind<Value> {
  return z.string(`must be set to ${allowed}`).transform((text, context) => {
    const value = parse(text.trim());
    if (value !== undefined) return value;
    context.addIssue(`must be ${allowed}`);
    return z.NEVER;
  });
}

export const text: Kind<string> = z.string('must be set');

export const wholeNumber = (min: number, max: number): Kind<number> =>
  parsed(`a whole number from ${min} to ${max}`, (value) =>
    /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max ? Number(value) : undefined,
  );

export const oneOf = <const Choice extends string>(...choices: Choice[]): Kind<Choice> =>
  parsed(`one of ${choices.join(', ')}`, (value) => choices.find((choice) => choice === value.toLowerCase()));

export const flag: Kind<boolean> = parsed('true or false', (value) => z.stringbool().safeParse(value).data);

export const url = (...schemes: string[]): Kind<string> =>
  parsed(`an address that begins with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`, (value) =>
    schemes.some((scheme) => value.startsWith(`${scheme}://`)) && (value.startsWith('mongodb') || URL.canParse(value))
      ? value
      : undefined,
  );

export const size: Kind<number> = parsed('a size such as 500MB or 20GB', (value) => {
  const [, amount, unit = '', binary] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i)?)?b?$/i.exec(value) ?? [];
  if (amount === undefined) return undefined;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** ['', 'k', 'm', 'g', 't'].indexOf(unit.toLowerCase()));
});

export const listOf = <Item>(allowed: string, parse: (text: string) => Item | undefined): Kind<Item[]> =>
  parsed(`a comma-separated list of ${allowed}`, (value) => {
    const items = value
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(parse);
    return items.every((item) => item !== undefined) ? items : undefined;
  });
