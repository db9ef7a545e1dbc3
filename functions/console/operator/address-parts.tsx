import type { UnownedAnswer } from '../../../shared/contract/registration.ts';
import { IdLink } from '../ui/parts.tsx';
import { SolverLink } from './parts.tsx';
import { addressPath, findPath } from './paths.ts';

export const AddressLink = ({ address }: { address: string }) => (
  <a href={addressPath(address)} class="address">
    <code>{address}</code>
  </a>
);

export const OrderSeenIn = ({ orderId }: UnownedAnswer) => <IdLink href={findPath(orderId)} id={orderId} />;

/** What ties an unregistered address to a solver. */
export function Clue({ quotedBy, namedInQuote, filledFor }: UnownedAnswer) {
  const solverId = namedInQuote ? quotedBy : (filledFor ?? quotedBy);
  if (solverId === null) return <span class="muted">No quote on record</span>;
  const otherwise = filledFor
    ? 'This address filled its order, as someone else'
    : 'Its quote did not name this address';
  return (
    <>
      <SolverLink solverId={solverId} />
      <span class="detail">{namedInQuote ? 'Its quote named this address' : otherwise}</span>
    </>
  );
}
