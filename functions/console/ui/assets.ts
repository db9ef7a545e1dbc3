import { createHash } from 'node:crypto';
import { FORMS_SCRIPT } from '../scripts/forms.ts';
import { WALLETS_SCRIPT } from '../scripts/wallets.ts';
import { BASE_STYLES } from '../styles/base.ts';
import { FORM_STYLES } from '../styles/forms.ts';
import { OPERATOR_STYLES } from '../styles/operator.ts';
import { PART_STYLES } from '../styles/parts.ts';
import { RECORD_STYLES } from '../styles/record.ts';
import { CONSOLE } from '../visit/paths.ts';

const JAVASCRIPT = 'text/javascript; charset=utf-8';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#2453c9"/><path d="M7 17v-4m5 4V7m5 10v-7" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>`;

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
  // Every page works without the scripts.
  script: asset('js', JAVASCRIPT, FORMS_SCRIPT),
  wallets: asset('js', JAVASCRIPT, WALLETS_SCRIPT),
  icon: asset('svg', 'image/svg+xml', ICON),
};
