import type { Child } from 'hono/jsx';
import { VENUE } from '../../../shared/store/kinds/notices.ts';
import { storedRestrictions } from '../../../shared/store/kinds/restrictions.ts';
import { readWebhook } from '../../../shared/usecases/accounts/webhooks.ts';
import { listAnnounced } from '../../../shared/usecases/chains/blackouts.ts';
import { listChains } from '../../../shared/usecases/chains/progress.ts';
import { listOpenIncidents } from '../../../shared/usecases/incidents/incidents.ts';
import { readIgnored } from '../../../shared/usecases/policy.ts';
import type { RestrictedSolver } from '../../../shared/usecases/records/restricted-solvers.ts';
import { reachOf } from '../../../shared/views/incident.ts';
import { plural } from '../../../shared/views/words.ts';
import { troubleOf } from '../settings/webhook.tsx';
import { mendCommand } from '../ui/damage.tsx';
import { Time } from '../ui/format.tsx';
import { Badge, type Tone } from '../ui/parts.tsx';
import type { OperatorVisit } from '../visit/route.ts';
import { chainTroubles } from './chain-states.tsx';
import { SolverLink } from './parts.tsx';
import { CHAINS, INCIDENTS, incidentPath, POLICY, RESTRICTED, WEBHOOK } from './paths.ts';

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
  { context }: OperatorVisit,
  restricted: readonly RestrictedSolver[],
): Promise<Trouble[]> {
  const [blackouts, chains, incidents, ignored, webhook] = await Promise.all([
    listAnnounced(context),
    listChains(context),
    listOpenIncidents(context),
    readIgnored(context),
    readWebhook(context, VENUE),
  ]);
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
    ...chainTroubles(chains),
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
