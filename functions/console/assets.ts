import { createHash } from 'node:crypto';
import { CONSOLE } from './paths.ts';
import { BASE_STYLES } from './styles/base.ts';
import { FORM_STYLES } from './styles/forms.ts';
import { OPERATOR_STYLES } from './styles/operator.ts';
import { PART_STYLES } from './styles/parts.ts';
import { RECORD_STYLES } from './styles/record.ts';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#2453c9"/><path d="M7 17v-4m5 4V7m5 10v-7" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>`;

/**
 * Every page works without this. It keeps a double click or a reload from sending a form again: the browser would drop
 * the first answer, which may hold the only copy of a session or a secret.
 */
const SCRIPT = `
const sentAt = new Map();
addEventListener('submit', (event) => {
  if (event.timeStamp - sentAt.get(event.target) < 10000) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
addEventListener('pageshow', () => sentAt.clear());
history.replaceState(null, '', location.href);
`;

/** The path changes with the content, so browsers may keep it for ever. */
const asset = (extension: string, type: string, text: string) => ({
  path: `${CONSOLE}/assets/${createHash('sha256').update(text).digest('hex').slice(0, 16)}.${extension}`,
  type,
  text,
});

export const ASSETS = {
  styles: asset(
    'css',
    'text/css; charset=utf-8',
    BASE_STYLES + PART_STYLES + FORM_STYLES + RECORD_STYLES + OPERATOR_STYLES,
  ),
  script: asset('js', 'text/javascript; charset=utf-8', SCRIPT),
  icon: asset('svg', 'image/svg+xml', ICON),
};
