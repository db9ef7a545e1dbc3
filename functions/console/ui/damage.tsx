import type { Key } from '../../../shared/store/table.ts';
import { mendCommand } from '../../../shared/views/commands.ts';
import type { Screen } from '../visit/route.ts';
import { Copyable, cardScreen } from './parts.tsx';

export const ASK_TO_MEND = "That is no fault of the solver's. The venue's operator can mend it.";

/** Only an operator is shown the item, whose key may name another solver. */
export function damageScreen(item: Key, isOperator: boolean): Screen {
  const remedy = isOperator ? (
    <>
      <p>Mend it with:</p>
      <Copyable>{mendCommand(item)}</Copyable>
    </>
  ) : (
    <p>{ASK_TO_MEND}</p>
  );
  return cardScreen('A record is damaged', remedy, 'This page needs it, so it cannot be shown.');
}
