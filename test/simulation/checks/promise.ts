import assert from 'node:assert/strict';

/**
 * The promise itself, which knows nothing of the rules: where every solver fills each order that it could have filled,
 * whatever users, chains and services do, no pause and no miss is left standing.
 */
export function checkNobodyBlamed({ records, note }) {
  const pauses = [...records.pauses.values()].filter(({ scope, reason }) => scope !== 'maker' && reason !== 'operator');
  for (const { id, solverId, voidedAt } of pauses) {
    assert.ok(voidedAt !== undefined, `${solverId} filled all that it could, and its pause ${id} stands`);
    note("honest solver's pause was voided");
  }
  for (const { orderId, verdict } of records.orders.values()) {
    assert.notEqual(verdict.outcome, 'missed', `${orderId} is the miss of a solver that filled all that it could`);
    if (verdict.outcome === 'excluded') note(`honest solver spared: ${verdict.reason}`);
  }
}
