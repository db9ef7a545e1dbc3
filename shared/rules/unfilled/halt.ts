import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { type Exposure, excuses } from '../operator/incident.ts';
import type { OpenedOrder, RecordedFill } from '../orders/order.ts';
import { isOnTime } from '../orders/outcome.ts';
import { lastFilled, type Scope } from '../scopes/scope.ts';
import { DAY, MINUTE } from '../time.ts';
import { type Pulse, pulseOf } from './blackout.ts';
import { groupsOf, newestOf } from './silence.ts';

/** The time between two fills of a chain, and the solvers that were silent in it. */
export interface Gap {
  from: number;
  to: number;
  /** The solver whose fill on time closed it. */
  closedBy?: string;
  /** Up to two of each silent solver's orders: its first in the gap, and its last whose wait ended there. */
  orders: readonly { solverId: string; wasFilling: boolean; at: number; windowEndsAt: number; waitEndsAt: number }[];
}

export const HALTS_A_DAY = 3;
/** The latest fill is written again once it is this far behind, or this old. */
const PULSE_STEP = MINUTE;
/** One event must fit one transaction. Only an order with fills on more chains than this, all at once, loses any. */
const PULSES_AN_EVENT = 4;

/** The table of halts in docs/rules.md. Its limit of three a day is in `takeHalts`. */
export function isHalt({ from, to, closedBy, orders }: Gap): boolean {
  const silent = orders.filter(({ at, windowEndsAt }) => at > from && windowEndsAt < to);
  const solversOf = (some: typeof silent) => new Set(some.map(({ solverId }) => solverId));
  const solvers = solversOf(silent);
  return (
    silent.some(({ waitEndsAt }) => waitEndsAt <= to) &&
    solversOf(silent.filter(({ wasFilling }) => wasFilling)).size >= 2 &&
    !(solvers.size === 2 && closedBy !== undefined && !solvers.has(closedBy))
  );
}

/** Tells each chain of an order's new fills. */
export function noteFills(ledger: Ledger, order: OpenedOrder, fills: readonly RecordedFill[]): void {
  const noted = new Set<Chain>();
  for (const fill of fills) {
    const chain = order.opening.outputs[fill.outputIndex ?? -1]?.chain;
    if (!chain || noted.add(chain).size > PULSES_AN_EVENT) continue;
    const pulse = pulseOf(ledger, chain);
    const next = withFillAt(ledger, pulse, fill.at, isOnTime(fill, order) ? order.terms.solverId : undefined);
    if (next !== pulse) ledger.putPulse(next);
  }
}

function withFillAt(ledger: Ledger, pulse: Pulse, at: number, closedBy: string | undefined): Pulse {
  const { now } = ledger;
  const { latestFill, gaps } = pulse;
  if (latestFill && at <= latestFill.at) {
    // It was only reported late. What is left of a gap on either side of it may still be a halt.
    const holder = gaps.find((gap) => gap.from < at && at < gap.to);
    if (!holder) return pulse;
    const halves = [
      { ...holder, to: at, closedBy },
      { ...holder, from: at },
    ].filter(isHalt);
    return { ...pulse, gaps: gaps.flatMap((gap) => (gap === holder ? halves : gap)).slice(0, HALTS_A_DAY + 1) };
  }
  if (latestFill && at - latestFill.at < PULSE_STEP && now - latestFill.recordedAt < PULSE_STEP) return pulse;

  const span = { from: latestFill?.at ?? -1, to: at };
  const suspects =
    pulse.suspects.length >= 2 && ledger.momentOf(undefined).policy.orders.holdInBlackouts ? pulse.suspects : [];
  const orders = suspects.flatMap(({ solverId }) => silentOrders(ledger.peekScope(solverId, pulse.chain), span));
  const gap = { closedBy, orders, ...span };
  return {
    ...pulse,
    latestFill: { at, recordedAt: now },
    suspects: pulse.suspects.filter(({ until }) => until > at),
    gaps: isHalt(gap) ? [...gaps, gap].slice(0, HALTS_A_DAY + 1) : gaps,
  };
}

function silentOrders(scope: Scope | undefined, { from, to }: Pick<Gap, 'from' | 'to'>): Gap['orders'] {
  const inGap = groupsOf(scope)
    .flatMap((group) => {
      const newest = newestOf(group);
      // The group began before the gap, so its first order in the gap is estimated by counting back from its newest.
      const estimate = Math.max(group.oldest.number + 1, newest.number - group.orders + 1);
      const first = group.oldest.at > from ? group.oldest : { ...newest, number: estimate };
      return [first, newest];
    })
    .filter(({ at, windowEndsAt }) => at > from && windowEndsAt < to)
    .sort((a, b) => a.number - b.number);
  const [first] = inGap;
  if (!scope || !first) return [];
  const wasFilling = first.number === 1 || lastFilled(scope) >= Math.max(1, first.number - 3);
  return [...new Set([first, inGap.findLast(({ waitEndsAt }) => waitEndsAt <= to) ?? first])].map(
    ({ at, windowEndsAt, waitEndsAt }) => ({ solverId: scope.solverId, wasFilling, at, windowEndsAt, waitEndsAt }),
  );
}

/** A chain with no fill before a gap is taken to have halted when its first silent order was opened. */
const spanOf = ({ from, to, orders }: Gap) => ({ from: from < 0 ? Math.min(...orders.map(({ at }) => at)) : from, to });

const recentHalts = ({ haltsAt }: Pulse, now: number) => haltsAt.filter((at) => at > now - DAY);

/** Whether the next sweep is about to declare a halt that would excuse a miss. Such a miss starts no pause. */
export const mayHaveHalted = (ledger: Ledger, exposure: Exposure): boolean =>
  exposure.chains.some((chain) => {
    const pulse = pulseOf(ledger, chain);
    const declarable = pulse.gaps.slice(0, HALTS_A_DAY - recentHalts(pulse, ledger.now).length);
    return declarable.some((gap) => excuses(spanOf(gap), exposure));
  });

export interface Halt {
  from: number;
  to: number;
  silentSolvers: number;
  /** False beyond the day's three, which bounds what colluding solvers can gain. */
  isDeclared: boolean;
}

/** What a sweep does with a chain's gaps. The caller declares an incident, or raises the alarm, for each. */
export function takeHalts(ledger: Ledger, chain: Chain): Halt[] {
  const pulse = pulseOf(ledger, chain);
  if (pulse.gaps.length === 0) return [];
  const haltsAt = recentHalts(pulse, ledger.now);
  const halts = pulse.gaps.map((gap) => {
    const isDeclared = haltsAt.length < HALTS_A_DAY;
    if (isDeclared) haltsAt.push(ledger.now);
    return { ...spanOf(gap), silentSolvers: new Set(gap.orders.map(({ solverId }) => solverId)).size, isDeclared };
  });
  ledger.putPulse({ ...pulse, gaps: [], haltsAt });
  return halts;
}
