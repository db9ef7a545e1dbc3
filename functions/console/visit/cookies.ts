import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { DAY, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import {
  closeSession,
  findSolverSession,
  SESSION_LENGTHS,
  type SessionRole,
} from '../../../shared/usecases/access/sessions.ts';
import type { SolverVisit, Visit } from './route.ts';

type Browser = Pick<Visit, 'context' | 'exchange'>;

// One cookie for each role, so that a browser can be signed in as a solver and as an operator at once.
const nameOf = (role: SessionRole) => `fillwatch-${role}`;

/**
 * The `__Host-` prefix makes a cookie Secure, and keeps sibling domains from setting it. Only the local server is
 * plain HTTP, where Safari would drop it. Lax lets a link in an email open signed in.
 */
const optionsOf = ({ context }: Browser) =>
  ({
    prefix: context.site.url.startsWith('https:') ? 'host' : undefined,
    path: '/',
    httpOnly: true,
    sameSite: 'Lax',
  }) as const;

export const sessionSecret = (browser: Browser, role: SessionRole): string | undefined =>
  getCookie(browser.exchange, nameOf(role), optionsOf(browser).prefix);

export async function signedInSolver(browser: Browser) {
  const secret = sessionSecret(browser, 'solver');
  return secret ? findSolverSession(browser.context, secret) : undefined;
}

export function keepSession(browser: Browser, role: SessionRole, secret: string): void {
  setCookie(browser.exchange, nameOf(role), secret, { ...optionsOf(browser), maxAge: SESSION_LENGTHS[role] / SECOND });
}

export async function dropSession(browser: Browser, role: SessionRole): Promise<void> {
  const secret = sessionSecret(browser, role);
  if (secret) await closeSession(browser.context, role, secret);
  deleteCookie(browser.exchange, nameOf(role), optionsOf(browser));
}

/** Text of this length fits in a cookie, even if every character takes four bytes. */
const MOST_KEPT_LETTERS = 600;

function keepText(browser: Browser, name: string, text: string, length: number): void {
  const encoded = Buffer.from([...text].slice(0, MOST_KEPT_LETTERS).join('')).toString('base64url');
  setCookie(browser.exchange, name, encoded, { ...optionsOf(browser), maxAge: length / SECOND });
}

function keptText(browser: Browser, name: string): string | undefined {
  const encoded = getCookie(browser.exchange, name, optionsOf(browser).prefix);
  return encoded ? Buffer.from(encoded, 'base64url').toString() : undefined;
}

/** One cookie for each solver: its reader may be signing one message while it looks at another solver's. */
const messageNameOf = ({ solverId }: SolverVisit) => `fillwatch-message-${solverId}`;

/** The registration message that this browser was shown. The table has only its hash. */
export const keepMessage = (visit: SolverVisit, message: string) => keepText(visit, messageNameOf(visit), message, DAY);

export const keptMessage = (visit: SolverVisit) => keptText(visit, messageNameOf(visit));

export const dropMessage = (visit: SolverVisit) => deleteCookie(visit.exchange, messageNameOf(visit), optionsOf(visit));

/** What became of an action, for the next page to say. */
export interface Result {
  isDone: boolean;
  text: string;
}

const RESULT = 'fillwatch-result';

/** It goes by cookie and not in the URL, so that no link can put words on a page, and a reload does not repeat it. */
export const leaveResult = (browser: Browser, { isDone, text }: Result) =>
  keepText(browser, RESULT, `${isDone ? '+' : '-'}${text}`, MINUTE);

export function takeResult(browser: Browser): Result | undefined {
  const kept = keptText(browser, RESULT);
  if (!kept) return undefined;
  deleteCookie(browser.exchange, RESULT, optionsOf(browser));
  return { isDone: kept.startsWith('+'), text: kept.slice(1) };
}
