// A shared relay, and the students who join it.
import { button, copied } from "./browser.js";
import { visit } from "./page.js";
import { startRelay } from "./relay.js";

/** @import { Scope } from "./relay.js" */

/**
 * Runs a relay that players can join. `joinLink` is for them, and `link` is the operator's.
 *
 * @param {Scope} scope
 */
export async function startClass(scope) {
  const relay = await startRelay(scope, { args: ["--join-code", "class-7b"] });
  return { ...relay, joinLink: `${relay.url}#join=class-7b` };
}

/**
 * Opens the join link in a new browser, gives a name, and waits to be in that player's room.
 *
 * @param {Scope} scope
 * @param {string} joinLink
 * @param {string} name
 * @param {Parameters<typeof visit>[2]} [options]
 */
export async function joinAs(scope, joinLink, name, options) {
  const page = await visit(scope, joinLink, options);
  await page.getByLabel("Your name").fill(name);
  const join = button(page, "Join");
  await (options?.hasTouch ? join.tap() : join.click());
  await page.locator("header .me", { hasText: name }).waitFor();
  return page;
}

/**
 * Opens the player's profile, and returns their personal link.
 *
 * @param {import("playwright-core").Page} page
 */
export async function personalLink(page) {
  await page.locator("header .me").click();
  await button(page, "Use another device").click();
  return copied(page, "Copy your personal link");
}
