/** Whether a key or a paste is meant for a text field rather than for the page. */
export const isTyping = ({ target }: Event): boolean =>
  target instanceof Element && target.matches('textarea, input:not([type=checkbox], [type=radio], [type=file])');
