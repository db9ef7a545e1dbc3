import { hasJava, startDynamoDbLocal } from './dynamodb-local.ts';

/** Java's optimising compiler and parallel collector would compete with the tests for the cores. */
const SHORT_LIVED = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

/** One DynamoDB Local serves the whole run; each test makes its own table. `TEST_DYNAMODB` names one already running. */
export default async function setup({ provide }) {
  if (process.env.TEST_DYNAMODB) return provide('dynamodb', process.env.TEST_DYNAMODB);
  if (hasJava()) {
    const { endpoint, stop } = await startDynamoDbLocal(SHORT_LIVED);
    provide('dynamodb', endpoint);
    return stop;
  }
  if (process.env.CI) throw new Error('CI skips no tests, and DynamoDB Local needs Java 17 or later');
  provide('dynamodb', null);
  return () =>
    console.warn(
      '\nSKIPPED, because Java is not installed: every test on DynamoDB Local. Those are the "on DynamoDB Local" half of the ' +
        'table contract and of the flows, the Lambda handlers, their metrics, the first key, and the deploy rehearsal. ' +
        'Install Java 17 or later to run them.\n',
    );
}
