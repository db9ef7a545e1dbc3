import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { type Chain, isEvm } from '../../rules/ids.ts';
import { readers } from '../../store/kinds/readers.ts';
import { RPC_ENDPOINTS, rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { getPage, mapPage, type PageRequest } from '../../store/page.ts';
import { within } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';

// Not even the host is shown again: some providers put the credential there.
const endpointView = ({ chain, setAt }: { chain: Chain; setAt: number }) => ({ chain, setAt: iso(setAt) });

export const putRpcEndpoint = (context: Context, chain: Chain, url: string, operator: Operator) =>
  transact(context, (tx) => {
    if (!isEvm(chain)) throw new Refusal(400, 'chain: only EVM chains use an RPC endpoint');
    const endpoint = { ...tx.get(rpcEndpoints, { chain }), chain, url, setAt: tx.now };
    tx.put(rpcEndpoints, endpoint);
    audit(context, tx, operator, 'rpc.set', { chain });
    return endpointView(endpoint);
  });

export const removeRpcEndpoint = (context: Context, chain: Chain, operator: Operator): Promise<void> =>
  transact(context, (tx) => {
    if (!tx.get(rpcEndpoints, { chain })) throw new Refusal(404, 'chain: it has no RPC endpoint');
    if (tx.get(readers, { chain }))
      throw new Refusal(409, 'chain: has a reader, which needs the endpoint. Stop that first');
    tx.delete(rpcEndpoints, { chain });
    audit(context, tx, operator, 'rpc.remove', { chain });
  });

export const listRpcEndpoints = async (context: Context, request: PageRequest) =>
  mapPage(await getPage(context, rpcEndpoints, within(RPC_ENDPOINTS), request), endpointView);
