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

/** Only its first sentence is set large. */
function Explanation({ text }: { text: string }) {
  const [first, ...rest] = text.split(/(?<=\.) /);
  return (
    <>
      <p class="lead">{first}</p>
      {rest.length > 0 && <p>{rest.join(' ')}</p>}
    </>
  );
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
    <Explanation text={explanation} />
    {excusedBy && outcome === 'pending' && <p>It is excused in advance, so it cannot count against the solver.</p>}
    {backfilled && <p>It was imported as history, so it is counted but starts no pause.</p>}
  </Banner>
);
