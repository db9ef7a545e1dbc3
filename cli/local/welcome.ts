import { type LocalKeys, SAMPLE_PAUSED_SOLVER } from './first-start.ts';

/** What the local server prints once it is ready. */
export function welcome(url: string, { operator, venue, solver }: LocalKeys): string {
  const lines = [`Fillwatch is listening on ${url}`, `Its routes are described at ${url}/openapi.json`, ''];
  lines.push(`  export FILLWATCH_URL=${url}`);
  if (operator) lines.push(`  export OPERATOR_API_KEY=${operator}`);
  if (venue) lines.push(`  export VENUE_API_KEY=${venue}`);
  if (solver) lines.push(`  export SOLVER_API_KEY=${solver}  # the solver "${SAMPLE_PAUSED_SOLVER}"`);
  if (venue && solver) {
    const quotes = [
      { quoteId: 'best', solverId: SAMPLE_PAUSED_SOLVER, amount: '1000' },
      { quoteId: 'next', solverId: 'steady', amount: '990' },
    ];
    lines.push(
      '',
      'A simulated market was played on the first start: it left "steady" healthy, "flaky" paused on Arbitrum for an hour,',
      '"recovering" on trial on Optimism, and "maker" streaming. With the lines above in another shell, try:',
      '',
      '  curl $FILLWATCH_URL/api/v1/solver/reliability -H "x-api-key: $SOLVER_API_KEY"',
      `  curl $FILLWATCH_URL/api/v1/select -H "x-api-key: $VENUE_API_KEY" -d '${JSON.stringify({ destinationChains: [42161], quotes })}'`,
      '  curl $FILLWATCH_URL/api/v1/makers/maker -H "x-api-key: $VENUE_API_KEY"',
      '  curl $FILLWATCH_URL/local/mail -H "x-api-key: $OPERATOR_API_KEY"',
    );
  }
  return `${lines.join('\n')}\n`;
}
