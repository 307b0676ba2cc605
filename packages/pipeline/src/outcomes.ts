// The private fields make both classes nominal, so no message is ever taken for one of them.

export class End {
  readonly #end = true;

  static is(value: unknown): value is End {
    return value instanceof End && value.#end;
  }
}

export class SendTo {
  readonly step: string;
  readonly #message: unknown;

  constructor(step: string, message: unknown) {
    this.step = step;
    this.#message = message;
  }

  get message(): unknown {
    return this.#message;
  }
}

/** Return this from a handler to finish the message here: no later step sees it. */
export const end = (): End => new End();

/** Return this from a handler to send a message, or a list of them, to a named step instead of the next one. */
export const sendTo = (step: string, message: unknown): SendTo => new SendTo(step, message);
