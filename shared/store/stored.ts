import type * as z from 'zod';

type Leaf = string | number | boolean | bigint | null | undefined;

/** The names of a type's fields at every depth, such as `trial.windows.endsAt`. */
type Fields<Type> = Type extends Leaf
  ? never
  : Type extends readonly (infer Entry)[]
    ? Fields<Entry>
    : { [Name in keyof Type & string]-?: Name | `${Name}.${Fields<Type[Name]>}` }[keyof Type & string];

type Frozen<Type> = unknown extends Type
  ? Type
  : Type extends Leaf
    ? Type
    : { readonly [Name in keyof Type]: Frozen<Type[Name]> };

/** Exists for the compiler alone. Each member holds one way in which a type and a schema could differ. */
interface Agreement<Names, Accepted> {
  typeHasEveryField: Names;
  schemaHasEveryField: (field: Names) => void;
  schemaTakesEveryValue: (value: Accepted) => void;
}

/**
 * A schema that describes exactly `Value`. A plain `z.ZodType<Value>` also accepts one that lacks an optional field,
 * which would then be dropped from every item that is written.
 */
export type Stored<Value> = z.ZodType<Value> & {
  readonly [checked]: Agreement<Fields<Value>, Value>;
};

declare const checked: unique symbol;

/** Offers a schema for comparison with the type of the kind that it is given to. */
export const stored = <Schema extends z.ZodType>(schema: Schema) =>
  schema as Schema & { readonly [checked]: Agreement<Fields<z.output<Schema>>, Frozen<z.output<Schema>>> };
