import { CONTROLS } from '../../shared/views/words.ts';

/** One line that a terminal only prints. Controls become JSON's escapes, so a line of JSON keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
