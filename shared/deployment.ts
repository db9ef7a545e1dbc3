import * as z from 'zod';
import { parse } from './contract/parse.ts';

// What the construct and the functions that it deploys must agree on.

/** The functions that make up the service. */
export const FUNCTIONS = ['venue', 'portal', 'sweep', 'reader', 'timer', 'feedback'] as const;
export type FunctionName = (typeof FUNCTIONS)[number];

/** Each has an entry point in functions/lambda, and a bundle of the same name. The guard runs only in a deployment. */
export const BUNDLE_NAMES = [...FUNCTIONS, 'guard'] as const;
export type BundleName = (typeof BUNDLE_NAMES)[number];

/** Powertools' name for the one dimension of every metric. Its value is the deployment's name. */
export const METRIC_DIMENSION = 'service';

/** A post here holds an instance for a fixed time, so the gateway throttles this path by itself. */
export const SIGN_IN_PATH = '/console/sign-in';

const text = z.string().min(1, 'is required');

/** The functions' environment variables, in groups. A function gets only the groups that it reads. */
const VARIABLES = {
  core: z.object({ FILLWATCH_NAME: text, FILLWATCH_TABLE: text, FILLWATCH_POLICY: text }),
  mail: z.object({
    FILLWATCH_URL: text,
    FILLWATCH_SUPPORT_URL: text.optional(),
    FILLWATCH_SENDER: text,
    FILLWATCH_CONFIGURATION_SET: text,
  }),
  timers: z.object({
    FILLWATCH_TIMER_GROUP: text,
    FILLWATCH_TIMER_FUNCTION_ARN: text,
    FILLWATCH_TIMER_ROLE_ARN: text,
    FILLWATCH_DEAD_LETTERS_ARN: text,
  }),
};
type Group = keyof typeof VARIABLES;
export type Variables<G extends Group> = z.output<(typeof VARIABLES)[G]>;

/** Reads one group from the environment, or throws the names of those that are missing. */
export const readVariables = <G extends Group>(group: G): Variables<G> =>
  parse(VARIABLES[group], process.env) as Variables<G>;

export const tableName = z.string().regex(/^[\w.-]{3,255}$/, "must be a DynamoDB table's name, not its ARN");
