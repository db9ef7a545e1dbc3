/** Such as `Base, Linea and 4 more`: a list that stays short however many there are. */
export function someOf(names: readonly string[], most = 3): string {
  const more = names.length - most;
  return more > 1 ? `${names.slice(0, most).join(', ')} and ${more} more` : names.join(', ');
}
