import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import { capitalised } from '../ui/format.tsx';
import { Banner } from '../ui/parts.tsx';
import { OUTCOME_TONES } from './badges.tsx';

type Judged = Pick<OrderAnswer | SwapAnswer, 'outcome' | 'reason' | 'explanation' | 'excusedBy' | 'backfilled'>;

export const Verdict = ({ of: { outcome, reason, explanation, excusedBy, backfilled } }: { of: Judged }) => (
  <Banner
    tone={OUTCOME_TONES[outcome]}
    title={
      <>
        {capitalised(outcome)} <code class="muted">{reason}</code>
      </>
    }
  >
    <p class="lead">{explanation}</p>
    {excusedBy && outcome === 'pending' && <p>It is excused in advance, so it cannot count against the solver.</p>}
    {backfilled && <p>It was imported as history, so it is counted but starts no pause.</p>}
  </Banner>
);
