import type { Key } from '../../../shared/store/table.ts';
import type { Screen } from '../visit/route.ts';
import { forShell } from './format.tsx';
import { Copyable, Heading } from './parts.tsx';

export const mendCommand = ({ pk, sk }: Key): string => `fillwatch mend ${forShell(pk)} ${forShell(sk)} --note WHY`;

export const ASK_TO_MEND = "That is no fault of the solver's. The venue's operator can mend it.";

/** Only an operator is shown the item, whose key may name another solver. */
export function damageScreen(item: Key, isOperator: boolean): Screen {
  const title = 'A record is damaged';
  const body = (
    <>
      <Heading title={title}>This page needs it, so it cannot be shown.</Heading>
      <div class="card">
        {isOperator ? (
          <>
            <p>Mend it with:</p>
            <Copyable>{mendCommand(item)}</Copyable>
          </>
        ) : (
          <p>{ASK_TO_MEND}</p>
        )}
      </div>
    </>
  );
  return { title, body };
}
