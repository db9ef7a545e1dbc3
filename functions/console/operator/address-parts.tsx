import type { UnownedAnswer } from '../../../shared/contract/registration.ts';
import { SolverLink } from './parts.tsx';
import { addressPath, findPath } from './paths.ts';

export const AddressLink = ({ address }: { address: string }) => (
  <a href={addressPath(address)} class="address">
    <code>{address}</code>
  </a>
);

export const OrderSeenIn = ({ orderId }: UnownedAnswer) => (
  <a href={findPath(orderId)}>
    <code class="id">{orderId}</code>
  </a>
);

/** What ties an unregistered address to a solver. */
export function Clue({ quotedBy, namedInQuote, filledFor }: UnownedAnswer) {
  const solverId = namedInQuote ? quotedBy : (filledFor ?? quotedBy);
  if (solverId === null) return <span class="muted">No quote on record</span>;
  return (
    <>
      <SolverLink solverId={solverId} />
      {filledFor && <span class="detail">This address filled its order, and counted as someone else</span>}
      {solverId === quotedBy && (
        <span class="detail">Its quote {namedInQuote ? 'named' : 'did not name'} this address</span>
      )}
    </>
  );
}
