import type { UnownedAnswer } from '../../../shared/contract/admin.ts';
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

export const QuotedBy = ({ quotedBy, namedInQuote }: UnownedAnswer) =>
  quotedBy === null ? (
    <span class="muted">No quote on record</span>
  ) : (
    <>
      <SolverLink solverId={quotedBy} />
      <span class="detail">Its quote {namedInQuote ? 'named' : 'did not name'} this address</span>
    </>
  );
