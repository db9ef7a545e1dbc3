import { parse } from '../../shared/contract/parse.ts';
import { iso, time } from '../../shared/contract/time.ts';
import { Refusal } from '../../shared/errors.ts';
import { DAY, MINUTE } from '../../shared/rules/time.ts';
import { plural } from '../../shared/views/words.ts';
import { simulateMarket } from '../history/market.ts';
import { wholeNumber } from '../terminal/options.ts';
import { remark, writeLines } from '../terminal/output.ts';
import { withProgress } from '../terminal/progress.ts';

export interface SimulateOptions {
  seed: string;
  events: string;
  solvers: string;
  days: string;
  end?: string;
  out?: string;
}

export async function simulate(options: SimulateOptions): Promise<void> {
  const market = {
    seed: wholeNumber('--seed', options.seed, 0, Number.MAX_SAFE_INTEGER),
    events: wholeNumber('--events', options.events, 1, 100_000_000),
    solvers: wholeNumber('--solvers', options.solvers, 1, 10_000),
    days: wholeNumber('--days', options.days, 1, 365),
    end: parse(time.optional(), options.end, '--end') ?? Math.floor(Date.now() / MINUTE) * MINUTE,
  };
  if (market.end < market.days * DAY + MINUTE) throw new Refusal(400, '--end: the market would begin before 1970');

  await withProgress((progress) => {
    function* lines() {
      let written = 0;
      for (const event of simulateMarket(market)) {
        progress.at('Simulating events', written++, market.events);
        yield JSON.stringify(event);
      }
    }
    return writeLines(lines(), options.out);
  });
  remark(`Wrote ${plural(market.events, 'simulated event')}, with --seed ${market.seed} --end ${iso(market.end)}`);
}
