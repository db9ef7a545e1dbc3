/**
 * Keeps a double click or a reload from sending a form again: the browser would drop the first answer, which may hold
 * the only copy of a session or a secret.
 */
export const FORMS_SCRIPT = `
const sentAt = new Map();
addEventListener('submit', (event) => {
  if (event.timeStamp - sentAt.get(event.target) < 10000) event.preventDefault();
  else sentAt.set(event.target, event.timeStamp);
});
addEventListener('pageshow', () => sentAt.clear());
history.replaceState(null, '', location.href);
`;
