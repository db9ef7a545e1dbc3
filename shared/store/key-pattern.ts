import type { Key } from './table.ts';

/** Makes an item's key from its id. `pattern` is what all such keys look like, with `{name}` for a field of the id. */
export type KeyOf<Id> = ((id: Id) => Key) & { pattern: Key };

type FieldsIn<Pattern> = Pattern extends `${string}{${infer Name}}${infer Rest}` ? Name | FieldsIn<Rest> : never;

/** Literal texts at the even places, and the names of fields between them. */
const partsOf = (pattern: string) => pattern.split(/\{(\w+)\}/);

/** Without `sk`, each item is alone in its partition. `spell` gives the form in which a field appears in a key. */
export function keyed<Pk extends string, Sk extends string = '-'>(
  pk: Pk,
  sk = '-' as Sk,
  spell = (field: string) => field,
): KeyOf<{ [Name in FieldsIn<Pk> | FieldsIn<Sk>]: string }> {
  const [pkParts, skParts] = [partsOf(pk), partsOf(sk)];
  const fill = (parts: string[], id: Record<string, string>) =>
    parts.reduce((text, part, i) => text + (i % 2 ? spell(id[part] as string) : part));
  const key = (id: Record<string, string>) => ({ pk: fill(pkParts, id), sk: fill(skParts, id) });
  return Object.assign(key, { pattern: { pk, sk } });
}

/** The text before a pattern's first field is enough to tell the kinds apart. */
export function fitsPattern(key: Key, pattern: Key): boolean {
  return (['pk', 'sk'] as const).every((name) => {
    const [start = '', field] = partsOf(pattern[name]);
    return field ? key[name].startsWith(start) : key[name] === start;
  });
}
