import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { Refusal } from '../errors.ts';
import { Recent } from '../recent.ts';

const MOST_MESSAGES = 20;

/** Why a value cannot be read, in words that follow its field's name. */
export class Unreadable extends Error {}

/** A field that arrives as text or as a number, and that `read` normalises or refuses with `Unreadable`. */
export const scalar = <Value>(description: string, read: (value: string | number) => Value) =>
  z
    .union([z.string(), z.number()], { error: ({ input }) => (input == null ? undefined : `must be ${description}`) })
    .describe(description)
    .transform((value, context) => {
      try {
        return read(value);
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        context.addIssue({ code: 'custom', message: error.message });
        return z.NEVER;
      }
    });

const REMEMBERED = 5000;

/** For values that most events repeat, such as chains. Each is read once, and the events share the result. */
export function remembering<Value>(read: (value: string | number) => Value): typeof read {
  const known = new Recent<Value, string | number>(REMEMBERED);
  return (value) => {
    let result = known.get(value);
    if (result !== undefined) return result;
    result = read(value);
    // A valid value can be padded with spaces to any length, and such a key would waste memory.
    if (String(value).length <= 128) known.set(value, result);
    return result;
  };
}

/** `null` means absent. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

const SHORT_LIST = 100;

/**
 * A list in a request. zod would examine every entry before the length, and keep a complaint about each: seconds and
 * hundreds of megabytes for a body of `[{},{},…]`. So the length comes first, and a long list ends at its first fault.
 */
export function list<Entry extends z.ZodType>(entries: z.ZodArray<Entry>, limit?: { most: number; message: string }) {
  const guarded = z.preprocess(
    (value, context) => {
      if (!Array.isArray(value)) return value;
      if (limit && value.length > limit.most) {
        context.addIssue({ code: 'too_big', origin: 'array', maximum: limit.most, message: limit.message });
        return z.NEVER;
      }
      const fault =
        value.length > SHORT_LIST ? value.findIndex((entry) => !entries.element.safeParse(entry).success) : -1;
      return fault < 0 ? value : value.slice(0, fault + 1);
    },
    limit ? entries.max(limit.most) : entries,
  );
  return guarded as z.ZodType<z.output<Entry>[], z.input<Entry>[]>;
}

const REQUIRED: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => (issue.input == null ? 'is required' : undefined),
};

/** Validates input, or refuses it with messages such as `events[3].at: …`. `root` names the input as a whole. */
export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown, root = 'body'): z.output<Schema> {
  const parsed = schema.safeParse(input, REQUIRED);
  if (parsed.success) return parsed.data;

  // A limit on the whole comes before complaints about its parts.
  const issues = parsed.error.issues.toSorted((a, b) => Number(b.code === 'too_big') - Number(a.code === 'too_big'));
  const messages = issues.slice(0, MOST_MESSAGES).flatMap((issue) => {
    const field = (...more: string[]) => toDotPath([...issue.path, ...more]) || root;
    if (issue.code !== 'unrecognized_keys') return [`${field()}: ${issue.message}`];
    return issue.keys.slice(0, MOST_MESSAGES).map((key) => `${field(key.slice(0, 64))}: is unknown`);
  });
  throw new Refusal(400, messages);
}
