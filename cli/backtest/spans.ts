export interface Span {
  from: number;
  to: number;
}

/** The same time as `spans` cover, in order and with no overlap. */
export function merged(spans: readonly Span[]): Span[] {
  const apart: Span[] = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = apart.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else apart.push({ from, to });
  }
  return apart;
}

/** How much of `within` is covered by spans that do not overlap. */
export const timeCovered = (spans: readonly Span[], within: Span): number =>
  spans.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(to, within.to) - Math.max(from, within.from)), 0);
