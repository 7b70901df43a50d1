// The best score, and the card at the end of a game.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, copied, eventually, shows, showsState } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { eatStepByStep, newTab, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

const hasBest = (page, score) =>
  eventually(async () => assert.equal(await page.locator(".best dd").innerText(), `${score}`));

test("the card celebrates a new best, gives its place, asks for a name and offers the replay", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const viewer = await visit(t, url);
  const ai = await httpClient(t, url);
  const { game_id } = await eatStepByStep(page, ai);
  await ai.call("end_game");
  const card = page.locator(".overlay");
  for (const text of ["New best!", "No. 1 in “People”"]) await card.getByText(text).waitFor();
  await viewer.locator(".overlay").getByText("Game over").waitFor();
  assert.equal(await viewer.getByLabel("Who played?").count(), 0);

  await card.getByLabel("Who played?").fill("Lin");
  await page.keyboard.press("Enter");
  await eventually(async () =>
    assert.equal((await (await fetch(`${url}api/leaderboard`)).json()).people[0].player, "Lin"),
  );
  assert.equal(await copied(page, "Copy a link to this game"), `${url}?replay=${game_id}`);
  await card.getByRole("link", { name: "Replay" }).click();
  await shows(page, { phase: "replay" });

  await page.getByRole("link", { name: "Back to live" }).click();
  for (const name of ["Play again", "Down"]) await button(page, name).click();
  await ai.call("wait_for", { turn: 1 });
  await ai.call("end_game");
  await card.getByText("Game over").waitFor();
  assert.equal(await card.getByLabel("Who played?").count(), 0);
});

test("Space just as the snake dies leaves the result", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  await page.locator("#board").evaluate((canvas) => {
    new MutationObserver(() => {
      if (canvas.dataset.phase === "over")
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
    }).observe(canvas, { attributeFilter: ["data-phase"] });
  });
  await page.keyboard.press("ArrowUp");
  await shows(page, { phase: "over" });
  await severalTicks(page);
  await shows(page, { phase: "over", head: "5,0" });
});

test("tabs never undo each other's settings", async (t) => {
  const { url } = await startRelay(t);
  const first = await visit(t, url);
  const ai = await httpClient(t, url);
  const second = await newTab(first, `${url}?room=other`);
  await eatStepByStep(first, ai);
  await hasBest(second, 10);
  await button(second, "Dark theme").click();
  await button(first, "Light theme").waitFor();
  await button(first, "30").click();
  await second.reload();
  await hasBest(second, 10);
  await button(second, "Light theme").waitFor();
});

test("the best score counts a game through a reload, and not what the autopilot adds meanwhile", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await eatStepByStep(page, ai);
  await hasBest(page, 10);
  await page.reload();
  await eatStepByStep(page, ai);
  await hasBest(page, 20);

  await page.goto("about:blank");
  await ai.call("auto_path_find", { tick_ms: 5 });
  await ai.call("wait_for", { score: 30 });
  await ai.call("auto_path_find", { enabled: false });
  await page.goto(url);
  await shows(page, { phase: "unattended" });
  await eatStepByStep(page, ai);
  await showsState(page, await ai.call("end_game"));
  await page.getByText("in “Autopilot”").waitFor();
  await hasBest(page, 20);
});
