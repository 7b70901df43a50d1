// One Chromium that a whole test file shares, and the ways in which tests use the page.
import { after } from "node:test";

import { button, launchChromium, openPage, shows } from "./browser.js";
import { greedyMove } from "./mcp.js";

/** @import { Page } from "playwright-core" */

const browser = await launchChromium();
after(() => browser.close());

/** A phone at the narrowest width that the page supports. */
export const PHONE = {
  viewport: { width: 360, height: 640 },
  deviceScaleFactor: 3,
  isMobile: true,
  hasTouch: true,
};

/** A phone of a common size. */
export const TALL_PHONE = { ...PHONE, viewport: { width: 390, height: 844 }, deviceScaleFactor: 1 };

/** Runs in the page. Reports text that changes in place, which a browser that translates would not show. */
function reportTextChangedInPlace() {
  new MutationObserver((changes) => {
    for (const { type, target, oldValue, removedNodes } of changes) {
      const parent = target instanceof Element ? target : target.parentElement;
      const lost =
        type === "childList" ? [...removedNodes].map((node) => node.nodeValue).join("") : oldValue;
      if (lost?.trim() && parent?.isConnected && !parent.closest("head, [translate=no]")) {
        reportError(new Error(`a translated page would go on showing "${lost}"`));
      }
    }
  }).observe(document, { subtree: true, childList: true, characterDataOldValue: true });
}

/**
 * Calls `openPage` in the shared browser. The test also fails if the page would not stay true when translated.
 *
 * @param {import("./relay.js").Scope} scope
 * @param {string} url
 * @param {Parameters<typeof openPage>[3]} [options]
 */
export function visit(scope, url, options) {
  /** @param {Page} page */
  const prepare = async (page) => {
    await page.context().addInitScript(reportTextChangedInPlace);
    await options?.prepare?.(page);
  };
  return openPage(scope, browser, url, { ...options, prepare });
}

/**
 * Opens another tab of the browser that `page` is in.
 *
 * @param {Page} page
 * @param {string} url
 */
export async function newTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await tab.locator("#connection[data-state=online]").waitFor({ state: "attached" });
  return tab;
}

/**
 * Lets several ticks of the page's own clock go by, to show that something does not happen.
 *
 * @param {Page} page
 */
export function severalTicks(page) {
  return page.evaluate(async () => {
    for (const end = performance.now() + 500; performance.now() < end;)
      await new Promise(requestAnimationFrame);
  });
}

/** @param {string} direction */
export function arrow(direction) {
  return `Arrow${direction[0].toUpperCase()}${direction.slice(1)}`;
}

/**
 * Chooses the speed Step, and steers by keys to the next food. Starts a game if none is running.
 *
 * @param {Page} page
 * @param {Awaited<ReturnType<typeof import("./mcp.js").httpClient>>} ai
 */
export async function eatStepByStep(page, ai) {
  await button(page, "Step").click();
  let state = await ai.call("get_state");
  if (state.status !== "running") {
    await button(page, "New game").click();
    await shows(page, { status: "running", turn: 0 });
    state = await ai.call("get_state");
  }
  for (const { score } = state; state.score === score;) {
    await page.keyboard.press(arrow(greedyMove(state)));
    state = await ai.call("wait_for", { turn: state.turn + 1 });
  }
  return state;
}
