import { createService } from '../service.ts';
import { behindGateway } from './gateway.ts';
import { lambdaHandler } from './handler.ts';
import { portalContext } from './portal-context.ts';

/** Every request that is not routed to the venue's function: solvers, operators and the console. */
export const handler = lambdaHandler((context) => behindGateway(createService(portalContext(context))));
