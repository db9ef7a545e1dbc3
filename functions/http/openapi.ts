import * as z from 'zod';
import { errorAnswer } from '../../shared/contract/answers.ts';
import { eventsTrouble } from '../../shared/contract/failed-events.ts';
import { noticeBody } from '../../shared/contract/webhooks.ts';
import type { Context } from '../../shared/usecases/context.ts';
import type { Endpoint } from './endpoint.ts';

function schemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const json = (schema: object) => ({ content: { 'application/json': { schema } } });

function parametersOf(schema: z.ZodType | undefined, place: 'path' | 'query') {
  const { properties = {}, required = [] } = schema ? schemaOf(schema, 'input') : {};
  return Object.entries(properties).map(([name, field]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: field,
  }));
}

function operationOf<C extends Context>({ role, summary, params, query, body, answer, status, etag }: Endpoint<C>) {
  return {
    summary,
    tags: [role],
    parameters: [...parametersOf(params, 'path'), ...parametersOf(query, 'query')],
    ...(body && { requestBody: { required: true, ...json(schemaOf(body, 'input')) } }),
    responses: {
      [answer ? (status ?? 200) : 204]: { description: 'Done', ...(answer && json(schemaOf(answer, 'output'))) },
      ...(etag && { 304: { description: 'Unchanged since the ETag in If-None-Match' } }),
      default: {
        description: 'Refused or failed. After a 503, send the same request again.',
        ...json({ $ref: '#/components/schemas/Error' }),
      },
    },
  };
}

export function openApiDocument<C extends Context>(endpoints: readonly Endpoint<C>[], url: string) {
  const paths: Record<string, object> = {};
  for (const endpoint of endpoints) {
    paths[endpoint.path] = { ...paths[endpoint.path], [endpoint.method.toLowerCase()]: operationOf(endpoint) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Fillwatch',
      version: '1',
      description:
        "A route's tag is the role of the key that it takes. An operator may also call the venue's. " +
        'An id that a path cannot carry, such as `..`, goes in the query: `/api/v1/orders/-?id=..`',
    },
    servers: [{ url }],
    security: [{ apiKey: [] }],
    paths,
    webhooks: {
      notice: {
        post: {
          summary: "A change to one of the solver's scopes, signed as a Standard Webhook",
          requestBody: json(schemaOf(noticeBody, 'output')),
          description: 'A webhook whose format is `text` is sent the field `text` alone.',
          responses: {
            '2XX': { description: 'Delivered, if within 15 s.' },
            410: { description: 'Disables the webhook.' },
            default: { description: 'Retried for a day, and not before any Retry-After.' },
          },
        },
      },
    },
    components: {
      securitySchemes: { apiKey: { type: 'apiKey', in: 'header', name: 'x-api-key' } },
      schemas: { Error: schemaOf(errorAnswer.extend(eventsTrouble.shape), 'output') },
    },
  };
}
