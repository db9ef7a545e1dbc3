/** The SDK waits for ever by default, and its `requestTimeout` alone only warns. */
export const timeouts = (requestTimeout: number) => ({
  requestHandler: { connectionTimeout: 2000, requestTimeout, throwOnRequestTimeout: true },
});
