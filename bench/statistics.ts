export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export const median = (values) => percentile(values, 0.5);

/** The median of each subject's measurements. They take turns, so a change in the machine's speed falls on all alike. */
export async function mediansInTurn(subjects, rounds, measure) {
  const values = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, subject] of subjects.entries()) values[index].push(await measure(subject, round));
  }
  return values.map(median);
}

export async function secondsFor(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}
