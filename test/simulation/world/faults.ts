/** Each fault, with the highest probability that it has of striking where it can. */
export const FAULTS = {
  'transaction cancelled': 0.15,
  'call throttled': 0.03,
  'call slow': 0.1,
  'keys unprocessed': 0.2,
  'page short or empty': 0.4,
  'index lags': 0.4,
  'transaction slow to show': 0.6,
  'commit lands, then times out': 0.08,
  'commit times out, then lands': 0.04,
  'instance crashes': 0.015,
  'TTL days late': 0.8,
  'timer late': 0.5,
  'timer repeated': 0.5,
  'timer lost': 0.5,
  'Scheduler down': 0.5,
  'Scheduler sets, then times out': 0.3,
  'sweep skipped': 0.2,
  'sweep doubled': 0.8,
  'reader skipped': 0.2,
  'reader doubled': 0.6,
  'node rate-limits': 0.3,
  'node times out': 0.06,
  'node is behind': 0.2,
  'node caps ranges': 0.6,
  'node refuses calls': 0.3,
  'node has only its latest state': 0.6,
  'node dates no deposit': 0.6,
  'node lacks new logs': 0.8,
  'node omits a log for good': 0.25,
  'node omits a log from wide answers': 0.5,
  'node repeats logs': 0.5,
  'deep reorganisation': 0.4,
  'SES refuses': 0.5,
  'SES times out, unsent': 0.2,
  'SES times out, sent': 0.2,
  'webhook answers 500': 0.3,
  'webhook unreachable': 0.2,
  'webhook receives, then times out': 0.2,
};

/** Each run leaves some faults out and weighs the rest anew, so that no fault always hides another. */
export function faultsOf(chance, note) {
  const rates = new Map(
    Object.entries(FAULTS).map(([name, most]) => [name, chance.odds(0.25) ? 0 : most * chance.fraction()]),
  );
  const faults = {
    active: false,
    strikes(name, source = chance) {
      if (!rates.has(name)) throw new Error(`There is no fault "${name}"`);
      if (!faults.active || !source.odds(rates.get(name))) return false;
      note(name);
      return true;
    },
  };
  return faults;
}
