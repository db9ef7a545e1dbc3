import { SECOND } from '../../../shared/rules/time.ts';
import { decode } from '../../../shared/store/kind.ts';
import { chainProgress } from '../../../shared/store/kinds/chains.ts';
import { incidents } from '../../../shared/store/kinds/incidents.ts';
import { mailboxes } from '../../../shared/store/kinds/mail.ts';
import { outboxes } from '../../../shared/store/kinds/notices.ts';
import { orders } from '../../../shared/store/kinds/orders.ts';
import { pauses } from '../../../shared/store/kinds/pauses.ts';
import { pulses } from '../../../shared/store/kinds/pulses.ts';
import { readers } from '../../../shared/store/kinds/readers.ts';
import { announcements, shadowSwitches, storedRestrictions } from '../../../shared/store/kinds/restrictions.ts';
import { scopes } from '../../../shared/store/kinds/scopes.ts';
import { streams } from '../../../shared/store/kinds/streams.ts';
import { swaps } from '../../../shared/store/kinds/swaps.ts';
import { venueSettings } from '../../../shared/store/kinds/venue.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';

/** For each map of `Records`: how its items' keys begin, their kind, and what a value is filed under. */
const FILES = [
  ['orders', /^order#/, orders, (order) => order.orderId],
  ['swaps', /^swap#/, swaps, (swap) => swap.swapId],
  ['streams', /^stream#/, streams, (stream) => stream.streamId],
  ['scopes', /\/scope#/, scopes, (scope) => `${scope.solverId}/${scope.key}`],
  ['pauses', /\/pause#/, pauses, (pause) => `${pause.solverId}/${pause.id}`],
  ['mailboxes', /\/mailbox$/, mailboxes, (mailbox) => mailbox.solverId],
  ['outboxes', /\/outbox#/, outboxes, (outbox) => outbox.id],
  ['restrictions', /^gates\/solver#/, storedRestrictions, (restriction) => restriction.solverId],
  ['shadow', /^gates\/shadow$/, shadowSwitches, () => 'switches'],
  ['chains', /^chains\//, chainProgress, (progress) => progress.chain],
  ['pulses', /^pulse#/, pulses, (pulse) => pulse.chain],
  ['announcements', /^gates\/blackout#/, announcements, (announcement) => announcement.chain],
  ['readers', /^readers\//, readers, (reader) => reader.chain],
  ['settings', /^venue\//, venueSettings, () => 'venue'],
  ['incidents', /^incidents\//, incidents, (incident) => incident.id],
];

/** The last committed version of everything, kept past its TTL, and what the checks remember from commit to commit. */
export class Records {
  /** Every fact that the venue has sent, by order or swap. */
  sent = new Map();
  backfilled = new Set();
  /** The facts that were answered `recorded`. */
  recorded = new Set();
  /** Incidents as they were declared, whether or not they were ended or removed later. */
  declared = new Map();
  /** Each pause's margin, less the misses of its period. */
  marginOffsets = new Map();
  /** Emails that a sweep took on: `{ solverId, pauseIds, at, closedAt }`. */
  claims = [];
  /** For a pause that a failed trial alone brought, the pauses that had led to that trial. */
  ledTo = new Map();
  /** For each chain's scope, the streaks that it may have. */
  streaks = new Map();
  /** When a streak reached its limit: `{ name, at }`. */
  limitsReached = [];
  /** When each order last became a miss. */
  missedAt = new Map();
  /** For each scope, the policies under which it may last have been written. */
  writtenUnder = new Map();
  /** Each version of each item, with the instant by which every reader saw it. */
  #versions = new Map();

  constructor() {
    for (const [name] of FILES) this[name] = new Map();
  }

  noteSent(event, backfill) {
    const id = event.orderId ?? event.swapId;
    if (id === undefined) return;
    this.sent.set(id, (this.sent.get(id) ?? new Set()).add(event));
    if (backfill) this.backfilled.add(id);
  }

  /** Files a commit, and returns its changes as `{ name, id, before, after }`. */
  file(changes, now, committedAt) {
    return changes.flatMap(({ pk, sk, before: was, after: item }) => {
      const [name, , kind, idOf] = FILES.find(([, pattern]) => pattern.test(`${pk}/${sk}`)) ?? [];
      if (!name || !(item ?? was)) return [];
      const value = decode(kind, item ?? was, 0);
      const id = idOf(value);
      const before = this[name].get(id);
      // A fill that is too old to be recorded starts its order's record afresh, if that has expired.
      if (before?.opening && !value.opening && !(was?.ttl * SECOND > now + SKEW && was.data.opening)) return [];
      this.keep(name, id, item && value, committedAt);
      if (item) this[name].set(id, value);
      else this[name].delete(id);
      return { name, id, before, after: item && value };
    });
  }

  /** Adds a version of an item, or of what a model makes of the items. */
  keep(name, id, value, committedAt) {
    const key = `${name}/${id}`;
    this.#versions.set(key, [...(this.#versions.get(key) ?? []), { value, committedAt }]);
  }

  /** Every version of an item. */
  ever(name, id) {
    return (this.#versions.get(`${name}/${id}`) ?? []).map(({ value }) => value);
  }

  /** The last version that every reader could see at an instant, and all that came after it. An absence is undefined. */
  since(name, id, instant) {
    const all = [{ committedAt: 0 }, ...(this.#versions.get(`${name}/${id}`) ?? [])];
    return all.slice(all.findLastIndex(({ committedAt }) => committedAt <= instant)).map(({ value }) => value);
  }

  /** The versions that a commit which lands `now` may have read without a guard. */
  lately(name, id, now) {
    return this.since(name, id, now - LONGEST_ATTEMPT);
  }

  pausesOf({ solverId, key }) {
    const own = [...this.pauses.values()].filter((pause) => pause.solverId === solverId && pause.scope === key);
    return own.sort((a, b) => a.number - b.number);
  }
}

/** The stretch of enforcement that a solver is in, or `shadow`. */
export function eraIn(switches, solverId) {
  const counts = [switches?.deployment ?? 0, switches?.solvers.find((own) => own.solverId === solverId)?.switches ?? 0];
  return counts.some((count) => count % 2 === 1) ? 'shadow' : counts[0] + counts[1];
}
