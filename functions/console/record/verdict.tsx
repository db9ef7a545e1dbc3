import type { SwapAnswer } from '../../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import { Banner } from '../ui/parts.tsx';
import { OUTCOME_TONES, outcomeName } from './badges.tsx';

type Judged = Pick<OrderAnswer | SwapAnswer, 'outcome' | 'reason' | 'explanation' | 'excusedBy' | 'backfilled'>;

interface Props {
  of: Judged;
  /** In place of the outcome's name. */
  headline?: string;
}

export const Verdict = ({ of: { outcome, reason, explanation, excusedBy, backfilled }, headline }: Props) => (
  <Banner
    tone={OUTCOME_TONES[outcome]}
    title={
      <>
        {headline ?? outcomeName({ outcome, reason })} <code class="muted">{reason}</code>
      </>
    }
  >
    <p class="lead">{explanation}</p>
    {excusedBy && outcome === 'pending' && <p>It is excused in advance, so it cannot count against the solver.</p>}
    {backfilled && <p>It was imported as history, so it is counted but starts no pause.</p>}
  </Banner>
);
