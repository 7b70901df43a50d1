// The relay stops, hangs or comes back.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, shows, showsState } from "../support/browser.js";
import { slowLink } from "../support/link.js";
import { httpClient } from "../support/mcp.js";
import { visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

test("when the relay restarts, the page says so and returns to the true state", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  const ai = await httpClient(t, relay.url);
  await showsState(page, await ai.call("move_step", { direction: "down" }));
  await relay.kill();
  await page.locator("#connection").getByText("Disconnected").waitFor();
  await startRelay(t, relay);
  await showsState(page, await ai.call("move_step", { direction: "left" }));
  await page.locator("#connection[data-state=online]").waitFor();
});

test("a connection that dies without closing is replaced", async (t) => {
  const link = await slowLink(t, (await startRelay(t)).port, 0);
  const page = await visit(t, link.url);
  for (const name of ["Step", "Play"]) await button(page, name).click();
  await shows(page, { status: "running" });
  link.silence();
  const redialled = page.waitForEvent("websocket");
  await page.keyboard.press("ArrowDown");
  await shows(page, { turn: 1 });
  await redialled;
  await page.locator("#connection[data-state=online]").waitFor();
  await shows(page, { turn: 0 });
});

test("with no relay a local game is played, and finished before the page rejoins", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  await button(page, "Step").click();
  await relay.kill();
  await button(page, "Play offline").click();
  await page.keyboard.press("ArrowUp");
  await shows(page, { status: "running", head: "5,4" });

  await startRelay(t, relay);
  await page.locator("#connection[data-state=online]").waitFor();
  await page.getByText("Local game, unranked").waitFor();
  await button(page, "Fast").click();
  await page.waitForSelector("#board[data-status=over][data-head='5,0']");
  await shows(page, { status: "ready", turn: 0 });
  assert.deepEqual((await (await fetch(`${relay.url}api/games`)).json()).games, []);
});

test("a hung relay is noticed within seconds of a button that it does not answer", async (t) => {
  const link = await slowLink(t, (await startRelay(t)).port, 0);
  const page = await visit(t, link.url, { prepare: (page) => page.clock.install() });
  await button(page, "Medium").waitFor();
  link.silence();
  await page.context().setOffline(true);
  await button(page, "Play").click();
  await page.clock.runFor(7000);
  assert.equal(await page.locator("#connection").getAttribute("data-state"), "offline");
});

test("without the relay, what needs it looks disabled", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  for (const name of ["Step", "Play", "Down", "Arena"]) await button(page, name).click();
  await relay.kill();
  await shows(page, { phase: "offline" });
  for (const name of ["Pause", "Rewind", "Open a match"])
    assert.ok(await button(page, name).isDisabled(), name);
  assert.ok(await page.getByRole("switch", { name: "Autopilot" }).isDisabled());
  await button(page, "Up").click();
  await shows(page, { phase: "playing", head: "5,4" });
});

for (const input of ["an arrow", "Play again"]) {
  test(`after a local game, ${input} starts a game and leaves the interrupted one alone`, async (t) => {
    const relay = await startRelay(t);
    const ai = await httpClient(t, relay.url);
    const page = await visit(t, relay.url);
    for (const name of ["Step", "Play", "Down"]) await button(page, name).click();
    const interrupted = await ai.call("wait_for", { turn: 1 });
    await relay.kill();
    await button(page, "Play offline").click();
    await startRelay(t, relay);
    await button(page, "Rejoin").waitFor();

    // The result lasts three seconds, so the page itself presses, as soon as the keys are enabled.
    await page.locator("#board").evaluate(async (canvas, input) => {
      const press = (key) =>
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      for (let step = 0; step < 6; step++) press("ArrowUp");
      while (canvas.dataset.phase !== "over") await new Promise(requestAnimationFrame);
      // A slow render can show the result before it disables the keys, which it does for a second.
      const enabledAt = performance.now() + 1000;
      while (performance.now() < enabledAt || document.querySelector(".pad button").disabled)
        await new Promise(requestAnimationFrame);
      if (input === "an arrow") press("ArrowRight");
      else document.querySelector(".overlay .primary").click();
    }, input);
    await shows(page, { phase: "playing", head: input === "an arrow" ? "6,5" : "5,5" });
    await page.getByText("Local game, unranked").waitFor();
    await button(page, "Rejoin").click();
    await showsState(page, interrupted);
    await showsState(page, await ai.call("get_state"));
  });
}
