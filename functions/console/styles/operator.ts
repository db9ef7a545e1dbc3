/** What only the operator's pages have. */
export const OPERATOR_STYLES = `
.scrolling { overflow-x: auto; }
.matrix td { white-space: nowrap; }
.matrix td a { text-decoration: none; white-space: normal; overflow-wrap: normal; }
.matrix td a:hover .detail { text-decoration: underline; }
.matrix tbody th { min-width: 8.5rem; max-width: 17rem; font-weight: 500; }
.matrix th:first-child { position: sticky; left: 0; background: var(--surface); }
`;
