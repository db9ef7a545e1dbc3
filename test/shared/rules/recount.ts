const HOUR = 3_600_000;

/**
 * One scope of the rules, written the slow way: it keeps every order and counts them again for each question. It shares
 * no code with the product, whose step counters, stretches and trial counters must agree with it.
 */
export function recountedScope({ pauses: limits, trials }) {
  const orders = [];
  const pauses = [];
  let [restart, trial, standing] = [0, undefined, []];

  const running = () => pauses.find((pause) => !pause.voided && !pause.ended);
  const seen = () => orders.filter((order) => order.at >= restart);
  const having = (outcome, list) => list.filter((order) => order.outcome === outcome).length;
  const ofTrial = () => orders.filter((order) => trial && order.trial === trial);
  const runs = () =>
    seen().reduce(
      (all, order) => {
        if (order.outcome === 'filled') all.push([]);
        if (order.outcome === 'missed') all.at(-1).push(order);
        return all;
      },
      [[]],
    );

  const step = (limits.windowSeconds * 1000) / 48;
  const windowStart = (now) => (Math.floor(now / step) - 47) * step;

  function counts(now) {
    const recent = seen().filter((order) => order.outcome !== 'excluded' && order.at >= windowStart(now));
    const allowedMisses = Math.floor((recent.length * limits.missPercent) / 100) + limits.extraMisses;
    return {
      orders: recent.length,
      fills: having('filled', recent),
      misses: having('missed', recent),
      allowedMisses,
      missesInARow: runs().at(-1).length,
    };
  }

  function catchUp(now) {
    const pause = running();
    if (!pause || now < pause.endsAt) return;
    pause.ended = true;
    [restart, trial] = [pause.endsAt, {}];
    standing.push(pause);
  }

  function check(order, now) {
    const { misses, allowedMisses } = counts(now);
    const run = runs().find((candidate) => candidate.includes(order)).length;
    const broken = [
      ['trial_failed', Number(trial !== undefined && order.trial === trial)],
      ['recent_misses', misses - allowedMisses],
      ['misses_in_a_row', run - limits.missesInARow + 1],
    ].filter(([, over]) => over > 0);
    const [reason, margin] = broken[0] ?? [];
    if (!reason) return;
    const index = orders.indexOf(order);
    const earlier = pauses.filter((pause) => !pause.voided && now - pause.startedAt < limits.lookbackSeconds * 1000);
    pauses.push({
      reason,
      margin,
      from: reason === 'recent_misses' ? Math.max(restart, windowStart(now)) : restart,
      after:
        reason === 'misses_in_a_row'
          ? orders.findLastIndex((other, i) => i < index && other.outcome === 'filled' && other.at >= restart)
          : -1,
      causes: reason === 'trial_failed' && broken.length === 1 ? [...standing] : undefined,
      startedAt: now,
      endsAt: now + Math.min(2 ** earlier.length, 32) * HOUR,
    });
  }

  /** Voids each pause that is left without cause. `moved` is the one whose margin has just shrunk. */
  function voidCauseless(moved, now) {
    const { misses, allowedMisses, missesInARow } = counts(now);
    const breaksRule = misses > allowedMisses || missesInARow >= limits.missesInARow;
    let anyVoided = false;
    for (const pause of pauses.filter(({ voided }) => !voided)) {
      const isCauseless = pause.margin === 0 || pause.causes?.every(({ voided }) => voided);
      pause.margin = Math.max(pause.margin, 1);
      if (!isCauseless || !(anyVoided || pause === moved) || (!pause.ended && breaksRule)) continue;
      pause.voided = anyVoided = true;
      if (!standing.includes(pause)) continue;
      standing = standing.filter((other) => other !== pause);
      if (standing.length === 0) trial = undefined;
    }
  }

  return {
    pauses,
    open(id, at, windowEndsAt, now) {
      catchUp(now);
      const onTrial = at >= restart && having('filled', ofTrial()) < trials.fillsToPass;
      orders.push({ id, at, windowEndsAt, outcome: 'pending', trial: onTrial ? trial : undefined });
    },
    judge(id, outcome, now) {
      catchUp(now);
      const order = orders.find((candidate) => candidate.id === id);
      const change = Number(outcome === 'missed') - Number(order.outcome === 'missed');
      order.outcome = outcome;
      const pause = pauses.find(
        ({ voided, from, after, endsAt }) =>
          !voided && order.at >= from && order.at < endsAt && orders.indexOf(order) > after,
      );
      if (pause) pause.margin += change;
      if (pause && change < 0) voidCauseless(pause, now);
      if (change === 1 && order.at >= restart && !running()) check(order, now);
      if (!running() && having('filled', ofTrial()) >= trials.fillsToPass && having('pending', ofTrial()) === 0) {
        [trial, standing] = [undefined, []];
      }
    },
    report(now) {
      catchUp(now);
      const status = running() ? 'paused' : trial ? 'trial' : 'active';
      const waiting = having(
        'pending',
        ofTrial().filter((order) => order.windowEndsAt >= now),
      );
      const progress = { fills: having('filled', ofTrial()), pending: having('pending', ofTrial()), waiting };
      return { status, ...counts(now), trial: status === 'trial' ? progress : null };
    },
  };
}
