import { tableFormats } from '../../../../shared/store/kinds/format.ts';
import { transact } from '../../../../shared/store/transact.ts';
import { upgradeTable } from '../../../../shared/usecases/upgrade/upgrade.ts';

/** Opens the table as if an earlier release had written all of it. */
export async function upgradeAgain(context) {
  await transact(context, (tx) => tx.delete(tableFormats, {}));
  await upgradeTable(context);
}

/** Runs `work`, and stores what it writes as version 1 of its kind. */
export async function asVersion1({ table }, work) {
  const { write } = table;
  table.write = (actions) =>
    write.call(
      table,
      actions.map((action) => (action.put ? { ...action, put: { ...action.put, v: 1 } } : action)),
    );
  await work();
  table.write = write;
}
