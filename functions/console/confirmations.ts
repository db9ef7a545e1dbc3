/** What a page says after an action. A URL only names one of these, so no link can put words on a page. */
const CONFIRMATIONS = {
  'signed-up': 'Your solver has been created.',
  'signed-out': 'You are signed out.',
  renamed: 'The name is saved.',
  'email-changed': 'The email address is changed, and every other browser is signed out.',
  'key-revoked': 'The key is revoked. It stops working within 30 seconds.',
  'address-added': 'The address is registered.',
  'address-removed': 'The address is unregistered.',
  'webhook-removed': 'The webhook is removed.',
  paused: 'The pause has started.',
  ended: 'The pause is ended.',
  voided: 'The pause is voided.',
  'trial-passed': 'The trial is passed.',
  excused: 'It is excused.',
  'incident-declared': 'The incident is declared. The next sweep applies it to earlier misses.',
  'incident-ended': 'The incident is ended.',
  'incident-removed': 'The incident is removed.',
  switched: 'The switch is set.',
} as const;

export type Confirmation = keyof typeof CONFIRMATIONS;

export const confirmationOf = (name = ''): string | undefined =>
  Object.hasOwn(CONFIRMATIONS, name) ? CONFIRMATIONS[name as Confirmation] : undefined;
