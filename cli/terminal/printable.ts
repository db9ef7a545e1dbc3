/** Whatever moves a terminal's cursor, changes its state or reorders its text. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line that a terminal only prints. Controls become JSON's escapes, so a line of JSON keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
