import * as z from 'zod';
import { address, canBelongTo, spellAddress } from '../../../shared/contract/address.ts';
import { chainOrName, readChain } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { solverId } from '../../../shared/contract/scalars.ts';
import { readAccount } from '../../../shared/usecases/accounts/accounts.ts';
import {
  addAddress,
  checkClaim,
  checkRemoval,
  lookUpAddress,
  removeAddress,
} from '../../../shared/usecases/accounts/addresses.ts';
import { ChainField } from '../ui/chain-field.tsx';
import { Field, Form, NoteField } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { done, type OperatorVisit, type Route, readForm, readQuery } from '../visit/route.ts';
import { Clue, OrderSeenIn } from './address-parts.tsx';
import { operatorOf } from './operator.ts';
import { ActionCard, SolverLink, solverInWords } from './parts.tsx';
import { addressPath } from './paths.ts';

const REGISTERING = "From now on, orders exclusive to it and fills from it are this solver's.";
const UNREGISTERING =
  "Its later fills count as someone else's, unless the order is exclusive to it. Orders already opened keep their owner. Any solver can then register it, even while this one is paused.";

const assignment = z.object({ account: address, chain: chainOrName, solverId });

export const AssignCard = (known: { account?: string; chain?: string; solverId?: string }) => (
  <Card
    title={`Give ${known.account ? 'it' : 'an address'} to a solver`}
    about="For a solver that cannot sign. Orders already opened keep their owner."
  >
    <Form action="assign" hidden={{ account: known.account }} submit="Register address">
      {!known.account && <Field name="account" label="Address" />}
      <div class="row">
        <ChainField value={known.chain} />
        <Field name="solverId" label="Solver" hint="Its id." value={known.solverId} />
      </div>
      <NoteField />
    </Form>
  </Card>
);

export async function assign(visit: OperatorVisit) {
  const [{ solverId, ...claim }, operator] = [readForm(visit, assignment), operatorOf(visit)];
  // A misspelt id would make a new solver, and give the address to that.
  const solver = solverInWords(await readAccount(visit.context, solverId));
  const spelt = spellAddress(claim.account, claim.chain);
  if (!visit.isConfirmed) {
    await checkClaim(visit.context, claim.account);
    const body = (
      <>
        <code>{spelt}</code>
        <p>{REGISTERING} Unregistering it later does not change the orders opened until then.</p>
      </>
    );
    return askFirst(visit, { title: `Give this address to ${solver}?`, body, submit: 'Register address' });
  }
  await addAddress(visit.context, solverId, claim, operator);
  return done(visit, `${spelt} is registered to ${solver}.`, addressPath(spelt));
}

const accountOf = (visit: OperatorVisit) => readQuery(visit, z.object({ account: address })).account;

/** One address: whose it is, and the means to change that. */
export const addressRoute: Route<OperatorVisit> = {
  path: '/address',
  async page(visit) {
    const account = accountOf(visit);
    const { registered, unowned } = await lookUpAddress(visit.context, account);
    const owner = registered && (await readAccount(visit.context, registered.solverId));
    const spelt = (registered ?? unowned)?.address ?? visit.query.account;
    const body = (
      <>
        <Heading title="Address">
          <code>{spelt}</code>
        </Heading>
        <div class="card">
          <Facts
            rows={[
              [
                'Registered to',
                owner ? <SolverLink solverId={owner.solverId} name={solverInWords(owner)} /> : 'Nobody',
              ],
              ['Since', registered && <Time at={registered.createdAt} />],
              ['Chain', registered && chainName(registered.chain)],
              ['Last seen', unowned && <Time at={unowned.seenAt} />],
              ['In order', unowned && <OrderSeenIn {...unowned} />],
              ['Seen with', unowned && <Clue {...unowned} />],
            ]}
          />
        </div>
        {owner ? (
          <ActionCard
            title="Take it from this solver"
            about={UNREGISTERING}
            action="unregister"
            hidden={{ solverId: owner.solverId }}
            submit="Unregister address"
            look="danger"
            inline
          />
        ) : (
          <AssignCard
            account={spelt}
            chain={unowned && canBelongTo(account, readChain(unowned.chain)) ? unowned.chain : undefined}
            solverId={(unowned?.namedInQuote && unowned.quotedBy) || undefined}
          />
        )}
      </>
    );
    return { title: 'Address', body };
  },
  actions: {
    assign,
    async unregister(visit) {
      const [account, operator] = [accountOf(visit), operatorOf(visit)];
      const owner = await readAccount(visit.context, readForm(visit, z.object({ solverId })).solverId);
      const { address: spelt } = await checkRemoval(visit.context, owner.solverId, account, operator);
      if (!visit.isConfirmed) {
        const body = (
          <>
            <code>{spelt}</code>
            <p>{UNREGISTERING}</p>
          </>
        );
        const title = `Take this address from ${solverInWords(owner)}?`;
        return askFirst(visit, { title, body, submit: 'Unregister address' });
      }
      await removeAddress(visit.context, owner.solverId, account, operator);
      return done(visit, `${spelt} is no longer registered to ${solverInWords(owner)}.`);
    },
  },
};
