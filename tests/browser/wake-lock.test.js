// The wall and TV keep the display awake.
import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually } from "../support/browser.js";
import { severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

/** Runs in the page. Records each lock that the browser grants. */
function recordLocks() {
  window.locks = [];
  const request = WakeLock.prototype.request;
  WakeLock.prototype.request = async function (type) {
    const lock = await request.call(this, type);
    window.locks.push(lock);
    return lock;
  };
}

/** Runs in the page. Does what a browser does when a tab is hidden or shown, which a headless one never is. */
async function setHidden(hidden) {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  if (hidden) await Promise.all(window.locks.map((lock) => lock.release()));
  document.dispatchEvent(new Event("visibilitychange"));
}

const locks = (page) =>
  page.evaluate(() => window.locks.map((lock) => (lock.released ? "released" : lock.type)));

test("the wall and TV hold a wake lock, and take it again when the tab is shown; an embed takes none", async (t) => {
  const { url } = await startRelay(t);
  const options = {
    permissions: ["screen-wake-lock"],
    prepare: (page) => page.addInitScript(recordLocks),
  };
  for (const view of ["live", "tv"]) {
    const page = await visit(t, `${url}?view=${view}`, options);
    await eventually(async () => assert.deepEqual(await locks(page), ["screen"]));
    await page.locator("h1").click();
    await page.evaluate(setHidden, true);
    await severalTicks(page);
    assert.deepEqual(await locks(page), ["released"]);
    await page.evaluate(setHidden, false);
    await eventually(async () => assert.deepEqual(await locks(page), ["released", "screen"]));
    assert.equal(await page.locator("video").count(), 0);
  }
  const embed = await visit(t, `${url}embed`, options);
  await severalTicks(embed);
  assert.deepEqual(await locks(embed), []);
});

test("the wake lock is released when another screen opens", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, `${url}?view=live`, {
    permissions: ["screen-wake-lock"],
    prepare: (page) => page.addInitScript(recordLocks),
  });
  await eventually(async () => assert.deepEqual(await locks(page), ["screen"]));
  await page.getByRole("link", { name: "Rankings" }).click();
  await eventually(async () => assert.deepEqual(await locks(page), ["released"]));
});

test("where a wake lock is missing or refused, a blank video plays instead", async (t) => {
  const { url } = await startRelay(t);
  const missing = () => delete Navigator.prototype.wakeLock;
  const refused = () =>
    (WakeLock.prototype.request = () => Promise.reject(new DOMException("no", "NotAllowedError")));
  for (const script of [missing, refused]) {
    const page = await visit(t, `${url}?view=live`, {
      prepare: (page) => page.addInitScript(script),
    });
    const isPlaying = (video) => !video.paused && video.videoWidth > 0;
    await eventually(async () => assert.ok(await page.locator("video").evaluate(isPlaying)));
  }
});
