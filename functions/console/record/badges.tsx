import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ScopeAnswer } from '../../../shared/contract/reliability-answers.ts';
import { whereOf } from '../../../shared/views/words.ts';
import { capitalised } from '../ui/format.tsx';
import { Badge, type Tone } from '../ui/parts.tsx';

type Outcome = OrderAnswer['outcome'] | SwapAnswer['outcome'];

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  filled: 'good',
  missed: 'bad',
  unfilled: 'bad',
  pending: 'warn',
  neutral: 'calm',
  excluded: 'calm',
};

type Verdict = { outcome: Outcome; reason?: string };

export const outcomeName = ({ outcome, reason }: Verdict) => capitalised(reason === 'excused' ? reason : outcome);

export const OutcomeBadge = (verdict: Verdict) => (
  <Badge tone={OUTCOME_TONES[verdict.outcome]}>{outcomeName(verdict)}</Badge>
);

export const NotEnforced = () => <Badge tone="calm">Not enforced</Badge>;

export function StatusBadge({ scope }: { scope: ScopeAnswer & { givesWay?: boolean; blackout?: object | null } }) {
  const { status, pause, trial, givesWay, blackout } = scope;
  const isEnforced = (pause ?? trial)?.enforced;
  const label = `${status === 'paused' ? 'Paused' : 'On trial'}${isEnforced ? '' : ', not enforced'}`;
  return (
    <span class="badges">
      {status !== 'active' && <Badge tone={!isEnforced ? 'calm' : pause ? 'bad' : 'warn'}>{label}</Badge>}
      {givesWay && !pause?.enforced && <Badge tone="warn">Giving way</Badge>}
      {status === 'active' && !givesWay && <Badge tone="good">Active</Badge>}
      {blackout && <Badge tone="calm">Blackout</Badge>}
    </span>
  );
}

const MAKER_BADGES = {
  prod: ['good', 'Streaming'],
  offline: ['warn', 'Offline'],
  suspended: ['bad', 'Suspended'],
} as const;

export function MakerBadge({ status }: { status: keyof typeof MAKER_BADGES }) {
  const [tone, label] = MAKER_BADGES[status];
  return <Badge tone={tone}>{label}</Badge>;
}

export const pauseTone = ({ state, enforced }: PauseAnswer): Tone => (state === 'running' && enforced ? 'bad' : 'calm');

export const PauseBadges = ({ pause }: { pause: PauseAnswer }) => (
  <span class="badges">
    <Badge tone={pauseTone(pause)}>{capitalised(pause.state)}</Badge>
    {!pause.enforced && <NotEnforced />}
  </span>
);

export const pauseTitle = (pause: PauseAnswer): string =>
  pause.scope === 'maker' ? 'Streaming quotes suspended' : `Paused on ${whereOf(pause)}`;
