/** Words a count in one language. `#` stands for the number. */
export const countedIn =
  (language: string) =>
  (one: string, other: string) =>
  (count: number): string =>
    (count === 1 ? one : other).replace('#', count.toLocaleString(language));
