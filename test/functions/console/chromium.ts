import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { linkFor } from './visitor.ts';

/** The headless shell is the same engine with no browser around it, and needs much less processor time. */
const executablePath = ['chromium-headless-shell', 'chromium', 'chromium-browser']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const PHONE = { width: 320, height: 640 };

if (!executablePath && process.env.CI)
  throw new Error('CI skips no tests, and the browser tests need chromium on PATH');
if (!executablePath) console.warn("SKIPPED, because chromium is not on PATH: the console's browser tests.");

export const browserTest = test.skipIf(!executablePath);

/**
 * A page on a small phone. When the test ends, it must have broken no policy and asked nothing of another origin.
 * Its helpers look for sideways overflow on every page that they leave or land on.
 */
export async function openPhone(origin, options = {}) {
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const context = await browser.newContext({ viewport: PHONE, baseURL: origin, ...options });
  const page = await context.newPage();
  // A question's buttons ignore clicks while an animation runs, which no test need sit through.
  const devtools = await context.newCDPSession(page);
  await devtools.send('Animation.enable');
  const playAnimationsAt = (playbackRate) => devtools.send('Animation.setPlaybackRate', { playbackRate });
  await playAnimationsAt(20);
  const faults = [];
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });

  async function arrive(action) {
    await Promise.all([page.waitForEvent('load'), action()]);
    const overflow = await page.evaluate('document.documentElement.scrollWidth - innerWidth');
    expect(overflow, `sideways overflow on ${page.url()}`).toBe(0);
  }
  const button = (name) => page.getByRole('button', { name, exact: true });
  return {
    page,
    faults,
    playAnimationsAt,
    arrive,
    open: (url) => arrive(() => page.goto(url)),
    follow: (name) => arrive(() => page.getByRole('link', { name, exact: true }).first().click()),
    text: () => page.locator('main').innerText(),
    /** Fills in the form that has this button, by the start of its labels, and presses the button. */
    async submit(name, fields = {}) {
      const form = page.locator('form', { has: button(name) });
      for (const [label, value] of Object.entries(fields)) await form.getByLabel(new RegExp(`^${label}`)).fill(value);
      await arrive(() => button(name).click());
    },
  };
}

export async function signedInPhone(fillwatch, { id, email }, options) {
  const phone = await openPhone(fillwatch.url, options);
  await phone.open('/console');
  await phone.submit('Email me a link', { Email: email });
  await phone.open(await linkFor(fillwatch, email));
  await phone.submit(`Sign in: ${id}`);
  return phone;
}
