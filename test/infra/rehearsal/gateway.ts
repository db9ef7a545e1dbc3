import { randomUUID } from 'node:crypto';
import { arnOf } from './resources.ts';

/** HTTP API's choice: a full match, then the longest greedy one, then `$default`. */
export function routeFor(resources, method, path) {
  const routes = resources.ofType('ApiGatewayV2::Route');
  const asked = `${method} ${path}`;
  const prefixOf = ({ RouteKey }) => /^(.*)\{\w+\+\}$/.exec(RouteKey)?.[1].replace(/^ANY/, method);
  const greedy = routes
    .filter((route) => prefixOf(route) && asked.startsWith(prefixOf(route)) && asked !== prefixOf(route))
    .toSorted((a, b) => b.RouteKey.length - a.RouteKey.length);
  const keyed = (key) => routes.find(({ RouteKey }) => RouteKey === key);
  const route = keyed(asked) ?? greedy[0] ?? keyed('$default');
  if (!route) throw new Error(`No route takes ${asked}`);

  const integration = resources.find(route.Target.replace('integrations/', ''));
  if (integration.PayloadFormatVersion !== '2.0') throw new Error(`${integration.id} sends another payload`);
  const { StageName } = resources.ofType('ApiGatewayV2::Stage').find(({ AutoDeploy }) => AutoDeploy);
  return {
    routeKey: route.RouteKey,
    stage: StageName,
    lambda: resources.find(integration.IntegrationUri),
    sourceArn: arnOf(
      'execute-api',
      `${route.ApiId}/${StageName}/${route.RouteKey.replace(/^ANY/, method).replace(' ', '')}`,
    ),
  };
}

/** A request as payload version 2 has it: the path decoded, cookies apart, and a body that is not text in base64. */
export function payloadOf({ routeKey, stage }, method, url, { headers: { cookie, ...headers } = {}, body }) {
  const path = decodeURIComponent(url.pathname);
  const isBase64Encoded = body !== undefined && !/^(text\/|application\/json)/.test(headers['content-type']);
  return {
    version: '2.0',
    routeKey,
    rawPath: path,
    rawQueryString: url.search.slice(1),
    cookies: cookie?.split('; '),
    headers: { host: url.host, 'content-length': String(Buffer.byteLength(body ?? '')), ...headers },
    requestContext: {
      domainName: url.host,
      http: { method, path, protocol: 'HTTP/1.1', sourceIp: '192.0.2.1' },
      requestId: randomUUID(),
      routeKey,
      stage,
    },
    body: isBase64Encoded ? Buffer.from(body).toString('base64') : body,
    isBase64Encoded,
  };
}
