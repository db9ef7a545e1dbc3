import * as z from 'zod';
import { note } from './scalars.ts';

export const signUpSwitchRequest = z.strictObject({ open: z.boolean(), note });
export const signUpSwitchAnswer = z.object({ open: z.boolean() });
