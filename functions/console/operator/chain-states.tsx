import type { ChainState } from '../../../shared/contract/readers.ts';
import type { ChainSummary } from '../../../shared/usecases/chains/directory.ts';
import { CHAIN_STATE_NAMES } from '../../../shared/views/chain-state.ts';
import { Badge, type Tone } from '../ui/parts.tsx';

export const CHAIN_TONES: Record<ChainState['state'], Tone> = {
  failing: 'bad',
  stalled: 'warn',
  behind: 'bad',
  stopped: 'bad',
  unwatched: 'warn',
  starting: 'calm',
  current: 'good',
};

export const isTroubled = ({ blackout, progress }: ChainSummary): boolean =>
  blackout !== undefined || (progress !== undefined && ['bad', 'warn'].includes(CHAIN_TONES[progress.state]));

/** A chain in a blackout may well be read up to date, but it must not look healthy. */
export const ChainBadges = ({ blackout, progress }: Pick<ChainSummary, 'blackout' | 'progress'>) => (
  <span class="badges">
    {blackout && <Badge tone="warn">Blackout</Badge>}
    {progress && !(blackout && progress.state === 'current') && (
      <Badge tone={CHAIN_TONES[progress.state]}>{CHAIN_STATE_NAMES[progress.state]}</Badge>
    )}
  </span>
);
