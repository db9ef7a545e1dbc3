import { html } from 'hono/html';
import type { Purpose } from '../store/kinds/sign-in.ts';
import { emailPage, type Mail, type Site } from './email.ts';
import { durationInWords } from './words.ts';

const WORDS: Record<Purpose['type'], { subject: string; lead: string; label: string }> = {
  'sign-in': { subject: 'Sign in to Fillwatch', lead: 'Open this link to sign in.', label: 'Sign in' },
  'sign-up': {
    subject: 'Finish signing up for Fillwatch',
    lead: 'Open this link to confirm your address and create your solver.',
    label: 'Create my solver',
  },
  'change-email': {
    subject: 'Confirm your new address for Fillwatch',
    lead: 'Open this link, in the browser where you are signed in, to move your solver to this address.',
    label: 'Confirm this address',
  },
};

/** Anyone can have this sent to any address, so it holds no words of theirs. The token is in the query, which access logs leave out. */
export function linkEmail(site: Site, { type }: Purpose, token: string, lifetime: number): Omit<Mail, 'to'> {
  const { subject, lead, label } = WORDS[type];
  const url = `${site.url}/console/link?token=${token}`;
  const closing = `It works once, within ${durationInWords(lifetime)}. If you did not ask for it, ignore this email.`;
  return {
    subject,
    text: `${lead}\n\n${url}\n\n${closing}\n`,
    html: page(
      subject,
      html`<p>${lead}</p>
<p style="margin:20px 0"><a href="${url}" style="background:#2453c9;color:#fff;padding:10px 18px;border-radius:6px;text-decoration:none">${label}</a></p>
<p>${closing}</p>`,
    ),
  };
}

export function emailChangedEmail(solverId: string, email: string): Omit<Mail, 'to'> {
  const subject = `Solver ${solverId} has a new email address`;
  const text = `Sign-in links and pause emails for solver ${solverId} now go to ${email}. If you did not expect this, contact the venue's operator at once.`;
  return { subject, text: `${text}\n`, html: page(subject, html`<p>${text}</p>`) };
}

const page = (subject: string, body: ReturnType<typeof html>) =>
  emailPage(
    subject,
    html`<h1 style="font-size:18px">${subject}</h1>
${body}`,
  );
