// The panel of MCP traffic.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, eventually } from "../support/browser.js";
import { CLEAR_PATH_SEED } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

const rows = (page) => page.locator(".traffic summary");

test("the traffic panel shows calls and refusals, and no running game's seed", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { seed: 918273645, width: 12 });
  await button(page, "MCP traffic").click();
  await ai.client.callTool({ name: "move_step", arguments: { direction: "left" } });

  const calls = page.locator(".traffic details");
  await eventually(async () => {
    const [refused, started] = await calls.locator("summary").allInnerTexts();
    assert.match(refused, /move_step\s+reversal\s+[\d.]+ m?s.*http/s);
    assert.match(started, /start_game.*width: 12/s);
  });
  await calls.last().locator("summary").click();
  assert.equal(JSON.parse(await calls.last().locator("pre").last().innerText()).status, "running");
  assert.doesNotMatch(await page.content(), /918273645/);
});

test("a viewer that stayed, one that left the panel and a late one have the same last 100 calls", async (t) => {
  const { url } = await startRelay(t);
  const stayed = await visit(t, url);
  const left = await visit(t, url);
  const ai = await httpClient(t, url);
  for (const page of [stayed, left]) await button(page, "MCP traffic").click();
  await ai.call("start_game", { seed: CLEAR_PATH_SEED });
  await button(left, "Moves").click();
  for (let turn = 1; turn <= 120; turn++) {
    await ai.call("move_step", {
      direction: ["down", "left", "up", "right"][(turn - 1) % 4],
      note: `call ${turn}`,
    });
  }
  await assert.rejects(ai.call("fly"));

  const late = await visit(t, url);
  const expected = ["fly", ...Array.from({ length: 99 }, (_, i) => `call ${120 - i}`)];
  for (const page of [stayed, left, late]) {
    await button(page, "MCP traffic").click();
    await eventually(async () =>
      assert.deepEqual(
        (await rows(page).allInnerTexts()).map((row) => row.match(/^fly|call \d+/)?.[0]),
        expected,
      ),
    );
  }
});

test("an open call stays where it is while more arrive", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game");
  await button(page, "MCP traffic").click();
  await rows(page).click();
  const open = page.locator(".traffic details[open]");
  const place = await open.boundingBox();
  for (let call = 0; call < 3; call++) await ai.call("get_state");
  await button(page, "Show newer calls (3)").waitFor();
  assert.deepEqual(await open.boundingBox(), place);
  await button(page, "Show newer calls (3)").click();
  await eventually(async () => assert.equal(await rows(page).count(), 4));
});
