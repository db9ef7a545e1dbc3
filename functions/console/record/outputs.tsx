import { chainName } from '../../../shared/contract/chain-names.ts';
import type { OrderAnswer } from '../../../shared/contract/order-answers.ts';
import { Badge, Card } from '../ui/parts.tsx';
import { type Column, Table } from '../ui/table.tsx';

type Output = { chain: string; token: string | null; amount: string | null; recipient?: string | null; index: number };

const numbered = <Row,>(rows: readonly Row[]) => rows.map((row, index) => ({ ...row, index }));

const HEADINGS = { token: 'Token', amount: 'Amount', recipient: 'Recipient' };

/** Tokens, amounts and recipients are reported by some venues only. */
const columnsFor = (outputs: readonly Output[]): Column<Output>[] => [
  ['Output', ({ index }) => index],
  ['Chain', ({ chain }) => chainName(chain)],
  ...(['token', 'amount', 'recipient'] as const)
    .filter((field) => outputs.some((output) => output[field]))
    .map((field): Column<Output> => [HEADINGS[field], (output) => <code>{output[field]}</code>]),
];

function State({ order, index }: { order: OrderAnswer; index: number }) {
  const fill = order.fills.find(({ outputIndex }) => outputIndex === index);
  if (fill) return fill.own ? <Badge tone="good">Filled</Badge> : <Badge tone="calm">Filled by someone else</Badge>;
  const tones: Partial<Record<OrderAnswer['outcome'], 'bad' | 'warn'>> = { missed: 'bad', pending: 'warn' };
  return <Badge tone={tones[order.outcome] ?? 'calm'}>Not filled</Badge>;
}

export function Outputs({ order }: { order: OrderAnswer }) {
  const { outputCount, quote } = order.opening;
  const outputs = numbered(order.opening.outputs);
  const quoted = order.reason === 'output_mismatch' && quote?.outputs && numbered(quote.outputs);
  const state: Column<(typeof outputs)[number]> = [
    'State',
    ({ index, hasCall }) => (
      <>
        <State order={order} index={index} />
        {hasCall && <span class="detail">It makes a call</span>}
      </>
    ),
  ];
  return (
    <Card title="Outputs" about={outputCount > outputs.length && `The first ${outputs.length} of ${outputCount}.`}>
      <Table rows={outputs} columns={[...columnsFor(outputs), state]} empty="None." />
      {quoted && (
        <>
          <h3>What was quoted</h3>
          <Table rows={quoted} columns={columnsFor(quoted)} empty="Nothing." />
        </>
      )}
    </Card>
  );
}
