import { CONSOLE, INBOX, OPERATOR } from '../../functions/console/visit/paths.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { readReliability } from '../../shared/usecases/records/reliability.ts';
import type { LocalKeys } from './first-start.ts';
import { SAMPLE_PAUSED_SOLVER } from './sample-market.ts';
import type { LocalServer } from './server.ts';

/** The market is played once and time goes on, so a later start may find the pause over. */
async function sampleLines(context: Context, link: string): Promise<string[]> {
  const { solver, chains } = await readReliability(context, SAMPLE_PAUSED_SOLVER);
  const lead = [solver, ...chains].some(({ pause }) => pause)
    ? `See why the simulated solver "${SAMPLE_PAUSED_SOLVER}" is paused:`
    : `See the simulated solver "${SAMPLE_PAUSED_SOLVER}". It is not paused now; a new --data folder plays the market afresh:`;
  return [lead, '', `  ${link}`, ''];
}

function curlLines(): string[] {
  const quotes = [
    { quoteId: 'best', solverId: SAMPLE_PAUSED_SOLVER, amount: '1000' },
    { quoteId: 'next', solverId: 'steady', amount: '990' },
  ];
  return [
    '',
    'With those lines in another shell, try:',
    '',
    '  curl $FILLWATCH_URL/api/v1/solver/reliability -H "x-api-key: $SOLVER_API_KEY"',
    `  curl $FILLWATCH_URL/api/v1/select -H "x-api-key: $VENUE_API_KEY" -d '${JSON.stringify({ destinationChains: [42161], quotes })}'`,
    '  curl $FILLWATCH_URL/api/v1/makers/maker -H "x-api-key: $VENUE_API_KEY"',
  ];
}

/** What the local server prints once it is ready. */
export async function welcome({ url, context, sampleLink }: LocalServer, keys: LocalKeys): Promise<string> {
  const { operator, venue, solver } = keys;
  const lines = [
    `Fillwatch is listening on ${url}`,
    '',
    ...(sampleLink ? await sampleLines(context, sampleLink) : []),
    `Solvers' console  ${url}${CONSOLE}`,
    `Operator's page   ${url}${OPERATOR}       sign in with OPERATOR_API_KEY`,
    `Mail              ${url}${INBOX}  none is sent, so open sign-in links here`,
    `API description   ${url}/openapi.json`,
    '',
    `  export FILLWATCH_URL=${url}`,
  ];
  if (operator) lines.push(`  export OPERATOR_API_KEY=${operator}`);
  if (venue) lines.push(`  export VENUE_API_KEY=${venue}`);
  if (solver) lines.push(`  export SOLVER_API_KEY=${solver}  # the solver "${SAMPLE_PAUSED_SOLVER}"`);
  if (venue && solver) lines.push(...curlLines());
  return `${lines.join('\n')}\n`;
}
