import type { Key } from '../store/table.ts';

// Commands that a page or a message asks someone to run.

export const forShell = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

export const mendCommand = ({ pk, sk }: Key): string => `fillwatch mend ${forShell(pk)} ${forShell(sk)} --note WHY`;
