import { domainToASCII } from 'node:url';
import * as z from 'zod';
import { remembering, scalar, Unreadable } from './parse.ts';

const MAX_UINT256 = 2n ** 256n - 1n;

/** Large integers lose digits as JSON numbers, and the sender would never know. */
function textOf(value: string | number): string {
  if (typeof value === 'string' || Number.isSafeInteger(value)) return String(value);
  throw new Unreadable(
    Number.isInteger(value)
      ? 'exceeds 2^53, where a JSON number loses digits; send it as a string'
      : 'must be a whole number, not a float',
  );
}

export function readAmount(value: string | number): bigint {
  const digits = textOf(value).trim();
  const whole = /^\d{1,100}$/.test(digits) ? BigInt(digits) : undefined;
  if (whole === undefined || whole > MAX_UINT256)
    throw new Unreadable('must be a whole decimal amount from 0 to 2^256 - 1');
  return whole;
}

const AMOUNT = 'a whole amount, as a decimal string or a safe integer';

export const amount = scalar(AMOUNT, readAmount);

/** An amount as digits with no zero in front, since JSON has no bigint. */
export const storedAmount = scalar(AMOUNT, (value) => String(readAmount(value)));

function readText(value: string | number): string {
  const text = textOf(value);
  if (!/^[^\p{C}\p{Zl}\p{Zp}]{1,128}$/u.test(text)) throw new Unreadable('must be 1 to 128 printable characters');
  return text;
}

/** An id that is only handed back, and so keeps its letter case. */
export const label = scalar('1 to 128 printable characters', readText);

export function readId(value: string | number): string {
  const text = readText(value);
  return /^0x[0-9a-f]+$/i.test(text) ? text.toLowerCase() : text;
}

export const id = scalar('1 to 128 printable characters; 0x hex ignores letter case', readId);

export function readSolverId(value: string | number): string {
  const text = textOf(value);
  if (!/^[A-Za-z0-9._-]{1,64}$/.test(text)) throw new Unreadable('must be 1 to 64 of A-Z a-z 0-9 . _ -');
  return text;
}

export const solverId = scalar('1 to 64 of A-Z a-z 0-9 . _ -', remembering(readSolverId));

/** Zero-width characters, fillers and the blank of Braille are no white space to `trim`, and show as little. */
const isVisible = (text: string) => /[^\p{Z}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]/u.test(text);

/** One line of a person's own words. */
export const line = (most: number) =>
  z
    .string()
    .trim()
    .min(1, { error: 'must not be empty', abort: true })
    .max(most, `must be at most ${most} characters`)
    .regex(/^[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}]*$/u, { error: 'must be one line of printable text', abort: true })
    .refine(isVisible, 'must have a character that can be seen');

export const note = z
  .string()
  .trim()
  .min(1, { error: 'must say why', abort: true })
  .refine(isVisible, 'must say why')
  .max(1000, 'must be at most 1,000 characters')
  .refine((text) => !/\p{Cs}/u.test(text), 'must be well-formed Unicode');

/** SES takes ASCII only, with the domain in Punycode. */
export const email = scalar('an email address', (value) => {
  const [, local, domain = ''] = /^([^@]{1,64})@([^@\s/?#%\\]{1,253})$/.exec(String(value).trim()) ?? [];
  const ascii = `${local}@${domainToASCII(domain)}`;
  if (!local || ascii.length > 254 || !z.regexes.html5Email.test(ascii) || !/@.+\./.test(ascii)) {
    throw new Unreadable('must be an email address, with only ASCII before the @');
  }
  return ascii;
});

export const supportUrl = z.url({ protocol: /^(https|mailto)$/, error: 'must be an https:// or mailto: link' });
