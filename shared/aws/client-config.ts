/** The SDK waits for ever by default, and its `requestTimeout` alone only warns. */
export const timeouts = (requestTimeout: number) => ({
  requestHandler: { connectionTimeout: 2000, requestTimeout, throwOnRequestTimeout: true },
});

/** What a call rejects with: a service's answer, which has a status, or a network error, which has a code. */
export type SdkError = Error & { code?: string; $metadata?: { httpStatusCode?: number } };
