// Chromium, and the few things that every test of the page does with it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @import { Scope } from "./relay.js" */

/** How long a test waits for anything. Even on a loaded machine, only a failing test waits this long. */
const TIMEOUT_MS = 30_000;

/**
 * The first of `names` that is on `PATH`.
 *
 * @param {string[]} names
 */
export function findProgram(...names) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  const found = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, `this test needs ${names[0]}: install it, or add it to PATH`);
  return found;
}

/** @param {string[]} flags */
export function launchChromium(...flags) {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM || findProgram("chromium", "chromium-browser", "google-chrome"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-pings",
      "--no-proxy-server",
      ...flags,
    ],
  });
}

/**
 * Opens `url` as a new visitor. The test fails if a tab throws or breaks the CSP.
 *
 * Motion is reduced unless asked for, because a browser with no GPU spends a core on animation.
 *
 * @param {Scope} scope
 * @param {Browser} browser
 * @param {string} url
 * @param {BrowserContextOptions & { prepare?: (page: Page) => Promise<unknown> }} options
 */
export async function openPage(scope, browser, url, { prepare, ...options } = {}) {
  const defaults = { locale: "en-US", viewport: { width: 1280, height: 800 } };
  const context = await browser.newContext({ ...defaults, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on(
    "console",
    (line) => /Content Security Policy|panicked/.test(line.text()) && faults.push(line.text()),
  );
  scope.after(async () => {
    await context.close();
    // This check runs last, because its failure would skip any clean-up after it.
    scope.after(() => assert.deepEqual([...new Set(faults)], []));
  });
  await prepare?.(page);
  await page.goto(url);
  await page
    .locator("#connection:not([data-state=connecting]), main:is(.wall, .tv, .embed)")
    .waitFor({ state: "attached" });
  return page;
}

/**
 * Tries `check` until it stops throwing, and returns what it returns.
 *
 * @template T
 * @param {() => Promise<T> | T} check
 */
export async function eventually(check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/**
 * Reads the game's state from the board's data attributes.
 *
 * @param {Page} page
 */
export async function board(page) {
  const { status, phase, turn, score, head } = await page
    .locator("#board")
    .evaluate((node) => ({ ...node.dataset }));
  return { status, phase, turn: Number(turn), score: Number(score), head };
}

/**
 * Waits until the board has the `expected` values.
 *
 * @param {Page} page
 * @param {Partial<Awaited<ReturnType<typeof board>>>} expected
 */
export function shows(page, expected) {
  return eventually(async () => {
    const shown = await board(page);
    assert.deepEqual(shown, { ...shown, ...expected });
    return shown;
  });
}

/**
 * Waits until the board shows the state that a tool returned.
 *
 * @param {Page} page
 * @param {any} state
 */
export function showsState(page, { status, turn, score, snake: [head] }) {
  return shows(page, { status, turn, score, head: `${head.x},${head.y}` });
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

/**
 * Presses a button that copies something, and returns what it copied.
 *
 * @param {Page} page
 * @param {string} name
 */
export async function copied(page, name) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(page, name).click();
  return eventually(async () => {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.notEqual(text, "");
    return text;
  });
}
