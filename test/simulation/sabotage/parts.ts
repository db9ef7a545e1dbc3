// Ways to break one part of the world on purpose.

export const withTable = (changed) => ({
  context: (context) => ({ ...context, table: { ...context.table, ...changed(context.table) } }),
});
export const withMailer = (send) => ({
  context: (context) => ({ ...context, mailer: { send: (mail) => send(context.mailer, mail) } }),
});
export const only = (caller, sabotage) => ({
  context: (context, name) => (name === caller ? sabotage.context(context) : context),
});
export const withSettings = (orders) => ({
  context: (context) => ({
    ...context,
    policy: { ...context.policy, orders: { ...context.policy.orders, ...orders } },
  }),
});
export const withNode = (changed) => ({
  context: (context) => ({
    ...context,
    connect() {
      const node = context.connect();
      return { ...node, ...changed(node) };
    },
  }),
});
/** Items whose keys match are read with these changes to their data. */
export const misreads = (pattern, changed) =>
  withTable((table) => ({
    async get(keys) {
      const { items, unprocessed } = await table.get(keys);
      const misread = (item) => ({ ...item, data: { ...item.data, ...changed(item.data) } });
      return { unprocessed, items: items.map((item) => (pattern.test(item.pk + item.sk) ? misread(item) : item)) };
    },
  }));

/** Only the callers that decide anything misread the operator's layer. The operator still stores it whole. */
export const misreadsPolicy = (changed) => ({
  context: (context, name) =>
    name === 'operator' ? context : misreads(/^venue/, ({ policy }) => ({ policy: changed(policy) })).context(context),
});
export const misreadsStreak = (changed) =>
  misreads(/scope#/, ({ streak }) => ({ streak: streak && { ...streak, ...changed } }));
/** A query's items are replaced by what `changed` makes of them. */
export const misqueries = (changed) =>
  withTable((table) => ({
    query: (query) => table.query(query).then((page) => ({ ...page, items: changed(page.items) })),
  }));
export const misreadsRestrictions = (changed) =>
  misqueries((items) =>
    items.map((item) => (item.data?.scopes ? { ...item, data: { ...item.data, ...changed(item.data) } } : item)),
  );
/** A transaction commits without some of its actions. */
export const losesWrites = (isLost) =>
  withTable((table) => ({
    async write(actions) {
      const kept = actions.filter((action) => !isLost(action, actions));
      if (kept.length > 0) await table.write(kept);
    },
  }));
/** The model of the rules would catch the fault first. Without it, only what is checked apart from it can. */
export const withoutModel = (sabotage) => ({ ...sabotage, skipsModel: true });
