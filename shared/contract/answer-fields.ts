import * as z from 'zod';

// Schemas of answers type the routes and make up the OpenAPI document. The server does not validate by them.

export const instant = z.string().meta({ format: 'date-time' });
export const text = z.string().nullable();
export const count = z.number();
export const recorded = { at: instant, recordedAt: instant };
export const milliseconds = z.number().describe('Unix milliseconds');

export const excluded = z.array(z.object({ reason: z.string(), count }));
export type ExcludedAnswer = z.infer<typeof excluded>;
