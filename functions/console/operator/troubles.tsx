import type { Finding } from '../../../shared/contract/check.ts';
import { plural } from '../../../shared/views/words.ts';
import { Badge } from '../ui/parts.tsx';
import { inspectionPath } from '../visit/paths.ts';
import { CHAINS, chainPath, INCIDENTS, incidentPath, POLICY, RESTRICTED, SOLVERS, SWITCHES, WEBHOOK } from './paths.ts';

/** Of each kind, so that many of one cannot push another out of sight. */
const MOST_SHOWN = 3;

interface Page {
  label: string;
  /** The page that lists all findings of the kind. */
  all: string;
  of?(subject: string): string;
}

const PAGES: Partial<Record<Finding['name'], Page>> = {
  damage: { label: 'See the solver', all: RESTRICTED, of: inspectionPath },
  exclusions: { label: 'See its orders', all: SOLVERS, of: (id) => `${inspectionPath(id)}/orders?outcome=excluded` },
  blackout: { label: 'See its witnesses', all: CHAINS, of: chainPath },
  chain: { label: 'See the chain', all: CHAINS, of: chainPath },
  policy: { label: 'See the policy', all: POLICY },
  webhook: { label: 'See the webhook', all: WEBHOOK },
  incident: { label: 'See the incident', all: INCIDENTS, of: incidentPath },
  shadow: { label: 'See the switches', all: SWITCHES },
  'sign-up': { label: 'See the switches', all: SWITCHES },
};

function Trouble({ name, message, subject }: Finding) {
  const page = PAGES[name];
  // A message that gives a command ends with it.
  const [words, command] = message.split(/(?<=[Rr]un:? )(fillwatch .*)$/);
  return (
    <p>
      {words}
      {command && <code>{command}</code>}{' '}
      {page && <a href={(subject && page.of?.(subject)) || page.all}>{page.label}</a>}
    </p>
  );
}

/** A row for each kind of finding, those that have failed first. */
export function Troubles({ findings }: { findings: readonly Finding[] }) {
  const sorted = findings.toSorted((a, b) => Number(b.state === 'failed') - Number(a.state === 'failed'));
  const firsts = sorted.filter((finding) => sorted.find(({ title }) => title === finding.title) === finding);
  return (
    <ul class="rows">
      {firsts.map(({ name, state, title, advisory }) => {
        const cases = sorted.filter((finding) => finding.title === title);
        return (
          <li>
            <span>
              <Badge tone={state === 'failed' ? 'bad' : advisory ? 'calm' : 'warn'}>{title}</Badge>
            </span>
            <div>
              {cases.slice(0, MOST_SHOWN).map(Trouble)}
              {cases.length > MOST_SHOWN && (
                <a href={PAGES[name]?.all}>And {plural(cases.length - MOST_SHOWN, 'other')}</a>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
