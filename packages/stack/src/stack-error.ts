/** Its message is one line for the operator, which names the cause. */
export class StackError extends Error {
  override name = 'StackError';
}
