/** Widens the contract's input to what programs hold: a bigint or a Date wherever text or a number may stand. */
export type Loose<Input> = unknown extends Input
  ? Input
  : string | number extends Input
    ? Input | bigint | Date
    : Input extends readonly (infer Item)[]
      ? readonly Loose<Item>[]
      : Input extends object
        ? { [Field in keyof Input]: Loose<Input[Field]> }
        : Input;

/**
 * JSON, with each bigint as a decimal string. NaN, Infinity and an invalid Date would become `null`, which reads as a
 * field left out. They become `{}`, which is refused under the field's name.
 */
export const toJson = (value: unknown): string =>
  JSON.stringify(value, function (this: Record<string, unknown>, key, part) {
    if (typeof part === 'bigint') return String(part);
    const isLost = typeof part === 'number' ? !Number.isFinite(part) : part === null && this[key] instanceof Date;
    return isLost ? {} : part;
  });

/** A copy of a value as the server would receive it. */
export const asSent = (value: unknown): unknown => JSON.parse(toJson(value ?? null));
