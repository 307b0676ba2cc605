/**
 * Runs a program's body, whose result is the exit code. A failure is told in one line.
 * @param {() => Promise<number> | void} body
 */
export async function main(body) {
  // npm cannot pass on a SIGKILL either.
  if (process.env.npm_lifecycle_event) await import('./die-with-parent.js');
  try {
    process.exitCode = (await body()) ?? 0;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
