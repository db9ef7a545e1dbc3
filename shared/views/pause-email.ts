import { html } from 'hono/html';
import { chainOf, isSegmentKey, kindOf, type ScopeKey } from '../rules/ids.ts';
import type { Sequel } from '../rules/pauses/sequel.ts';
import type { Policy } from '../rules/policy.ts';
import type { Account } from '../store/kinds/accounts.ts';
import type { PauseRecord } from '../store/kinds/pauses.ts';
import { emailPage, type Mail, type Site } from './email.ts';
import {
  COUNTS_A_SPAN,
  durationInWords,
  explainPause,
  explainVoiding,
  onOneLine,
  plural,
  scopeName,
  someOf,
  timeInWords,
} from './words.ts';

/** A maker can be suspended 144 times in a day, and a solver paused on 200 chains at once. */
const MOST_SECTIONS = 10;

/** Solvers may share an address, and two of them can have a pause of the same id. */
const linkTo = (site: Site, path: string, solverId: string): string => `${site.url}/console${path}?solver=${solverId}`;

/** A pause that was voided or ended early, after an email had said that it would run until `toldEndsAt`. */
export type Lifted = PauseRecord & { toldEndsAt: number };

export interface PauseNews {
  /** The pauses that the solver has not been told of. */
  pauses: readonly PauseRecord[];
  lifted: readonly Lifted[];
  policyOf(key: ScopeKey): Policy;
  sequelOf(pause: PauseRecord): Sequel | undefined;
}

/** One email about one or more pauses: what is paused, why, until when, and what comes next. */
export function pauseEmail(account: Account, news: PauseNews, site: Site, now: number): Omit<Mail, 'to'> {
  const { pauses, lifted } = news;
  const { solverId } = account;
  const subject =
    pauses.length > 0
      ? subjectOf(solverId, pauses, now)
      : `Solver ${solverId} had ${lifted.length > 1 ? 'pauses' : 'a pause'} lifted on ${namesOf(lifted, 3)}`;
  const history = linkTo(site, '/pauses', solverId);
  const sorted = pauses.toSorted((a, b) => urgencyOf(b, now) - urgencyOf(a, now) || b.endsAt - a.endsAt);
  const rest = sorted.slice(MOST_SECTIONS);
  const sections = [
    ...sorted.slice(0, MOST_SECTIONS).map((pause) => sectionOf(pause, news, site, now)),
    ...(rest.length > 0 ? [summaryOf(rest, history, now)] : []),
    ...(lifted.length > 0 ? [liftedSectionOf(lifted, history)] : []),
  ];
  const greeting = `Hello ${onOneLine(account.name ?? solverId)},`;
  const closing = closingOf(pauses, news.policyOf('solver'), now);
  const { supportUrl } = site;
  const help = supportUrl
    ? 'If this looks wrong, or you need help:'
    : "If this looks wrong, contact the venue's operator.";

  const text = [
    greeting,
    ...sections.map(({ title, rows, url }) =>
      [title, ...rows.map(([name, value]) => `  ${name}: ${value}`), `  Details: ${url}`].join('\n'),
    ),
    ...closing,
    supportUrl ? `${help} ${supportUrl}` : help,
  ].join('\n\n');

  const body = html`<p>${greeting}</p>
${sections.map(
  ({ title, rows, url, label }) => html`<div style="border-left:4px solid #c2410c;padding:2px 16px;margin:20px 0">
<h2 style="font-size:18px;margin:0 0 8px">${title}</h2>
${rows.map(([name, value]) => html`<p style="margin:4px 0"><strong>${name}:</strong> ${value}</p>`)}
<p style="margin:8px 0 0"><a href="${url}">${label}</a></p>
</div>`,
)}
${closing.map((paragraph) => html`<p>${paragraph}</p>`)}
<p>${help} ${supportUrl && html`<a href="${supportUrl}">${supportUrl}</a>`}</p>`;
  return { subject, text: `${text}\n`, html: emailPage(subject, body) };
}

const namesOf = (pauses: readonly PauseRecord[], most = 10) =>
  someOf([...new Set(pauses.map(({ scope }) => scopeName(scope)))], most);

/** What is running comes first, and of that what binds most. */
const urgencyOf = ({ scope, endsAt }: PauseRecord, now: number) =>
  now >= endsAt ? 0 : scope === 'solver' || scope === 'maker' ? 2 : 1;

function subjectOf(solverId: string, pauses: readonly PauseRecord[], now: number): string {
  const running = pauses.filter((pause) => now < pause.endsAt);
  const scopes = [...new Set((running.length > 0 ? running : pauses).map((pause) => pause.scope))];
  const tense = running.length > 0 ? 'is' : 'was';
  const named = (kind: 'chain' | 'segment') => {
    const keys = scopes.filter((key) => kindOf(key) === kind);
    return keys.length > 3 ? [plural(keys.length, kind)] : keys.map(scopeName);
  };
  const names = [...named('chain'), ...named('segment')];
  if (scopes.includes('solver')) return `Solver ${solverId} ${tense} paused on all chains`;
  if (names.length === 0) return `Maker ${solverId} ${tense} suspended`;
  return `Solver ${solverId} ${tense} paused on ${names.join(', ')}`;
}

/** An email that the cap held back may come a day late, so it says what has happened since. */
function sequelInWords(pause: PauseRecord, { policyOf, sequelOf }: PauseNews, now: number): string | undefined {
  if (pause.scope === 'maker') return undefined;
  const { fillsToPass, slots } = policyOf(pause.scope).trials;
  const task = `To pass it, fill ${plural(fillsToPass, 'order')} on time, with at most ${slots} waiting at once. One miss starts a new pause, and repeated pauses double in length.`;
  if (now < pause.endsAt) return `When it ends, a trial begins. ${task}`;
  const sequel = sequelOf(pause);
  switch (sequel?.type) {
    case 'on_trial':
      return `You are now on trial there. ${task}`;
    case 'passed':
    case 'failed':
      return `You ${sequel.type} the trial that followed, at ${timeInWords(sequel.at)}.`;
    case 'paused_again':
      return 'You have been paused there again since.';
    case undefined:
      return undefined;
  }
}

const OUTSIDE_A_SEGMENT = 'Orders outside this segment, on any chain, unless something else holds you back there.';

function sectionOf(pause: PauseRecord, news: PauseNews, site: Site, now: number) {
  const { scope, evidence, startedAt, endsAt } = pause;
  const name = scopeName(scope);
  const where = `${name}${chainOf(scope) && name !== scope ? ` (${scope})` : ''}`;
  const title = `${scope === 'maker' ? 'Suspended' : 'Paused'}: ${where}${now < endsAt ? '' : ', now over'}`;
  const rows: [string, string | false | undefined][] = [
    ['Why', explainPause(pause)],
    ["Operator's note", pause.note && onOneLine(pause.note)],
    ['Counted', COUNTS_A_SPAN[pause.reason] && `${timeInWords(evidence.from)} to ${timeInWords(evidence.to)}`],
    'filled' in evidence ? ['Last swap', evidence.swapId] : ['Last missed order', evidence.orderId],
    ['From', timeInWords(startedAt)],
    [now < endsAt ? 'Until' : 'Ended', `${timeInWords(endsAt)} (${durationInWords(endsAt - startedAt)})`],
    ['You still win', isSegmentKey(scope) && now < endsAt && OUTSIDE_A_SEGMENT],
    [now < endsAt ? 'Next' : 'Since then', sequelInWords(pause, news, now)],
  ];
  const url = linkTo(site, `/pauses/${encodeURIComponent(pause.id)}`, pause.solverId);
  return { title, rows: rows.filter(([, value]) => value), url, label: 'See what led to it' };
}

function summaryOf(pauses: readonly PauseRecord[], url: string, now: number) {
  const running = pauses.filter(({ endsAt }) => now < endsAt);
  const over = pauses.filter(({ endsAt }) => now >= endsAt);
  const rows = [
    ...(running.length > 0 ? [['Running', `${running.length} (${namesOf(running)})`]] : []),
    ...(over.length > 0 ? [['Over', `${over.length} (${namesOf(over)})`]] : []),
    ['The first began', timeInWords(Math.min(...pauses.map(({ startedAt }) => startedAt)))],
  ];
  return { title: `And ${pauses.length} more`, rows, url, label: 'See them all' };
}

function liftingInWords({ scope, voidedAt, voidedBy = {}, endsAt, toldEndsAt }: Lifted): string {
  const how =
    voidedAt === undefined
      ? `The venue's operator ended it at ${timeInWords(endsAt)}${scope === 'maker' ? '' : ', and a trial began'}.`
      : `It was voided at ${timeInWords(voidedAt)}, and makes no later pause longer. ${explainVoiding(voidedBy, scope)}`;
  return `An earlier email said until ${timeInWords(toldEndsAt)}. ${how}`;
}

function liftedSectionOf(lifted: readonly Lifted[], url: string) {
  const rest = lifted.slice(MOST_SECTIONS);
  const rows = [
    ...lifted.slice(0, MOST_SECTIONS).map((pause) => [`On ${scopeName(pause.scope)}`, liftingInWords(pause)]),
    ...(rest.length > 0 ? [['Also on', namesOf(rest)]] : []),
  ];
  return { title: 'Lifted since you were told', rows, url, label: 'See your pauses' };
}

function closingOf(pauses: readonly PauseRecord[], { email }: Policy, now: number): string[] {
  const suspensions = pauses.filter(({ scope }) => scope === 'maker');
  const isRunning = ({ endsAt }: PauseRecord) => now < endsAt;
  const paragraphs: string[] = [];
  if (pauses.some((pause) => pause.scope !== 'maker' && isRunning(pause))) {
    paragraphs.push(
      'While a pause runs, your quotes there are skipped. Please still fill the orders you have already won.',
    );
  }
  if (suspensions.some(({ reason }) => reason === 'fill_rate')) {
    paragraphs.push(
      'A swap counts as unfilled unless you answer in time, and sign the transaction before you return it.',
    );
  }
  if (suspensions.some(isRunning)) {
    paragraphs.push(
      'While a suspension runs, your quotes are rejected, and reconnecting does not lift it. ' +
        'When it ends, your counts start from zero. There is no trial.',
    );
  } else if (suspensions.length > 0) {
    paragraphs.push('Your quotes were rejected while you were suspended. Then your counts started from zero.');
  }
  const capped = email.cap === 'all' ? 'of these emails' : 'email about failed trials';
  return [
    ...paragraphs,
    `You get at most one ${capped} in 24 hours. A webhook tells you of every change as it happens.`,
  ];
}
