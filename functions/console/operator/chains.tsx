import * as z from 'zod';
import { chain } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { listPulses } from '../../../shared/usecases/chains/blackouts.ts';
import { forgetChainProgress, listChains } from '../../../shared/usecases/chains/progress.ts';
import { Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { done, type OperatorVisit, type Route, readForm, readQuery } from '../visit/route.ts';
import { Pulses } from './blackouts.tsx';
import { ChainStates } from './chain-states.tsx';
import { operatorOf } from './operator.ts';

export const chainsRoute: Route<OperatorVisit> = {
  path: '/chains',
  async page(visit) {
    const { context } = visit;
    const [pulses, chains] = await Promise.all([listPulses(context, readQuery(visit, pageQuery)), listChains(context)]);
    const body = (
      <>
        <Heading title="Chains">
          While two solvers fail on a chain and nobody fills there, it has a blackout, and misses are excused.
        </Heading>
        <ChainStates chains={chains} />
        <Pulses page={pulses} visit={visit} />
      </>
    );
    return { title: 'Chains', body };
  },
  actions: {
    async forget(visit) {
      const [{ chain: id }, operator] = [readForm(visit, z.object({ chain })), operatorOf(visit)];
      const name = chainName(id);
      if (!visit.isConfirmed) {
        const body = (
          <p>
            The next sweep judges the orders that wait for {name}, and each that has no fill on record may become a
            miss. If fills may have gone unreported, declare an incident first.
          </p>
        );
        return askFirst(visit, { title: `Stop waiting for ${name}?`, body, submit: 'Stop waiting' });
      }
      await forgetChainProgress(visit.context, id, operator);
      return done(visit, `Orders to ${name} no longer wait, until its progress is reported again.`);
    },
  },
};
