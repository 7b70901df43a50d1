// The Share button: its link and its panel.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, copied, eventually, shows } from "../support/browser.js";
import { exportOf, hitTheWall, openFile } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { severalTicks, TALL_PHONE, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { areInView } from "../support/touch.js";

/** Presses Share, and expects `explanation` in place of a link. */
async function hasNoLink(page, explanation) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("untouched"));
  await button(page, "Share").click();
  await page.locator("#notice").getByText(explanation).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "untouched");
}

test("Share names the turn of a paused replay and of Rewind, in the embed's code too", async (t) => {
  const { url } = await startRelay(t);
  const { game_id } = await hitTheWall(await httpClient(t, url));
  for (const address of [`?replay=${game_id}`, ""]) {
    const page = await visit(t, url + address);
    if (!address) await button(page, "Rewind").click();
    await page.getByRole("slider").fill("3");
    assert.equal(await copied(page, "Share"), `${url}?replay=${game_id}&turn=3`);
    assert.ok((await copied(page, "Copy the code")).includes(`embed?replay=${game_id}&turn=3"`));
  }
});

test("Share links to a file's game if the relay has it, and otherwise says that there is no link", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const { game_id } = await hitTheWall(ai);
  const file = await exportOf(url, game_id);
  const page = await visit(t, `${url}?view=games`);
  const open = async (content) => {
    await page.goto(`${url}?view=games`);
    const lookedUp = page.waitForResponse("**/api/games/*");
    await openFile(page, content);
    await (await lookedUp).finished();
    await page.getByRole("slider").fill("3");
    await severalTicks(page);
  };
  await open(file);
  assert.equal(await copied(page, "Share"), `${url}?replay=${game_id}&turn=3`);

  const other = await ai.call("start_game", { seed: 1 });
  await ai.call("move_path", { directions: Array(6).fill("down") });
  for (const claimedId of ["unknown", other.game_id]) {
    await open(file.replace(game_id, claimedId));
    await hasNoLink(page, "Send the file instead");
  }
});

test("Share says that a local game has no link", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  await button(page, "Step").click();
  await relay.kill();
  await button(page, "Play offline").click();
  await hasNoLink(page, "A local game is not saved");
});

test("Share's panel closes by its button, a press outside and Escape, which does nothing more", async (t) => {
  const { url } = await startRelay(t);
  await hitTheWall(await httpClient(t, url));
  const page = await visit(t, url, TALL_PHONE);
  const code = button(page, "Copy the code");
  await button(page, "Rewind").tap();
  await page.getByRole("slider").waitFor();
  for (const close of [
    () => button(page, "Share").press("Enter"),
    () => page.touchscreen.tap(4, 400),
    () => page.keyboard.press("Escape"),
  ]) {
    assert.equal(await code.isVisible(), false);
    await button(page, "Share").tap();
    await areInView(page, code);
    await close();
    await eventually(async () => assert.equal(await code.isVisible(), false));
    await severalTicks(page);
    await shows(page, { phase: "replay" });
  }
});
