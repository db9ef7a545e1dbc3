import { address } from '../../../shared/contract/address.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import { readRegistrants } from '../../../shared/usecases/accounts/addresses.ts';
import { someOf } from '../../../shared/views/words.ts';
import { CONSOLE, REGISTER } from '../visit/paths.ts';
import type { RecordVisit } from '../visit/route.ts';

/**
 * The commonest false miss is a solver's own fill from an address that it never registered. An address that another
 * solver has registered is no such case.
 */
export async function strangersHint({ context, solverId, base }: RecordVisit, { fills }: OrderAnswer) {
  const strangers = [...new Set(fills.filter(({ own }) => !own).map(({ filler }) => filler))];
  const registrants = await readRegistrants(
    context,
    strangers.map((filler) => address.parse(filler)),
  );
  const free = strangers.filter((_, i) => registrants[i] === undefined);
  const ownSince = strangers.filter((_, i) => registrants[i] === solverId);
  if (free.length + ownSince.length === 0) return null;
  return (
    <p class="note calm">
      {free.length > 0 && (
        <>
          This solver had not registered <code>{someOf(free)}</code> when the fill was reported. If that is its own,{' '}
          {base === CONSOLE ? <a href={REGISTER}>register the address</a> : 'it should register the address'}, so that
          later fills count.{' '}
        </>
      )}
      {ownSince.length > 0 && (
        <>
          This solver registered <code>{someOf(ownSince)}</code> after the fill was reported.{' '}
        </>
      )}
      Registering does not change this order, but the operator can excuse a miss.
    </p>
  );
}
