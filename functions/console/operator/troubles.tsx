import type { Child } from 'hono/jsx';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { VENUE } from '../../../shared/store/kinds/notices.ts';
import { storedRestrictions } from '../../../shared/store/kinds/restrictions.ts';
import { readWebhook } from '../../../shared/usecases/accounts/webhooks.ts';
import { listAnnounced } from '../../../shared/usecases/chains/blackouts.ts';
import { listChains } from '../../../shared/usecases/chains/progress.ts';
import { listOpenIncidents } from '../../../shared/usecases/incidents/incidents.ts';
import { readIgnored } from '../../../shared/usecases/policy.ts';
import { listReaders } from '../../../shared/usecases/reader/manage.ts';
import type { RestrictedSolver } from '../../../shared/usecases/records/restricted-solvers.ts';
import { plural } from '../../../shared/views/words.ts';
import { troubleOf } from '../settings/webhook.tsx';
import { mendCommand } from '../ui/damage.tsx';
import { roughly, Time } from '../ui/format.tsx';
import { Badge, type Tone } from '../ui/parts.tsx';
import type { OperatorVisit } from '../visit/route.ts';
import { furthestBehindFirst, isBehind } from './chains.tsx';
import { reachOf } from './incident-parts.tsx';
import { SolverLink } from './parts.tsx';
import { CHAINS, INCIDENTS, incidentPath, POLICY, READERS, RESTRICTED, WEBHOOK } from './paths.ts';

/** Of each kind, so that many of one cannot push another out of sight. */
const MOST_SHOWN = 3;

interface Trouble {
  tone: Tone;
  label: string;
  /** The page that lists them all. */
  path: string;
  cases: Child[];
}

/** What is wrong with the chains, the reporting or the table, as opposed to a solver's own conduct. */
export async function readTroubles(
  { context, now }: OperatorVisit,
  restricted: readonly RestrictedSolver[],
): Promise<Trouble[]> {
  const [blackouts, readers, chains, incidents, ignored, webhook] = await Promise.all([
    listAnnounced(context),
    listReaders(context),
    listChains(context),
    listOpenIncidents(context),
    readIgnored(context),
    readWebhook(context, VENUE),
  ]);
  const failing = readers.filter((reader) => reader.failing);
  const behind = chains.filter((chain) => isBehind(chain, now) && !failing.some((one) => one.chain === chain.chain));
  const unheard = troubleOf(webhook);
  const troubles: Trouble[] = [
    {
      tone: 'bad',
      label: 'Damaged record',
      path: RESTRICTED,
      cases: restricted
        .filter(({ isDamaged }) => isDamaged)
        .map(({ solverId }) => (
          <>
            <SolverLink solverId={solverId} /> is skipped everywhere until you run{' '}
            <code>{mendCommand(storedRestrictions.key({ solverId }))}</code>
          </>
        )),
    },
    {
      tone: 'bad',
      label: 'Blackout',
      path: CHAINS,
      cases: blackouts.map(({ chain, blackouts }) => (
        <>
          {blackouts.find(({ to }) => to === null)?.explanation} Misses there are excused.{' '}
          <a href={`${CHAINS}#${chain}`}>See its witnesses</a>
        </>
      )),
    },
    {
      tone: 'bad',
      label: 'Reader failing',
      path: READERS,
      cases: failing.map(({ chain, lagSeconds, lastError }) => (
        <>
          <a href={READERS}>{chainName(chain)}</a> is {roughly(lagSeconds * SECOND)} behind: {lastError?.message}
        </>
      )),
    },
    {
      tone: 'bad',
      label: 'Policy ignored',
      path: POLICY,
      cases: ignored.map((text) => <a href={POLICY}>{text}.</a>),
    },
    {
      tone: 'warn',
      label: 'Webhook failing',
      path: WEBHOOK,
      cases: unheard ? [<a href={WEBHOOK}>{unheard}</a>] : [],
    },
    {
      tone: 'warn',
      label: 'Indexer behind',
      path: CHAINS,
      cases: furthestBehindFirst(behind).map(({ chain, lagSeconds }) => (
        <>
          <a href={CHAINS}>{chainName(chain)}</a> is {roughly(lagSeconds * SECOND)} behind, so its unfilled orders wait.
        </>
      )),
    },
    {
      tone: 'warn',
      label: 'Incident open',
      path: INCIDENTS,
      cases: incidents.map((incident) => (
        <>
          Misses of <a href={incidentPath(incident.id)}>{reachOf(incident)}</a> are excused from{' '}
          <Time at={incident.from} />.
        </>
      )),
    },
  ];
  return troubles.filter(({ cases }) => cases.length > 0);
}

export const Troubles = ({ troubles }: { troubles: readonly Trouble[] }) => (
  <ul class="rows">
    {troubles.map(({ tone, label, path, cases }) => (
      <li>
        <span>
          <Badge tone={tone}>{label}</Badge>
        </span>
        <div>
          {cases.slice(0, MOST_SHOWN).map((text) => (
            <p>{text}</p>
          ))}
          {cases.length > MOST_SHOWN && <a href={path}>And {plural(cases.length - MOST_SHOWN, 'other')}</a>}
        </div>
      </li>
    ))}
  </ul>
);
