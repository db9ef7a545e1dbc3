import * as z from 'zod';
import { note } from '../../../shared/contract/scalars.ts';
import { type OperatorVisit, readForm } from '../visit/route.ts';

/** Who acts and why, for the audit log. Nothing on the operator's pages is done without a note. */
export const operatorOf = (visit: OperatorVisit) => ({ key: visit.key, ...readForm(visit, z.object({ note })) });
