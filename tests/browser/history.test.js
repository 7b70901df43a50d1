// The browser's Back and Forward, for the replays that have no address.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, shows } from "../support/browser.js";
import { CLEAR_PATH_SEED, exportOf, hitTheWall, openFile } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

const heading = (page, name) => page.getByRole("heading", { name, exact: true });

test("Back leaves only Rewind, Forward returns to it, and its button leaves no entry behind", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { seed: CLEAR_PATH_SEED });
  await ai.call("move_path", { directions: ["down", "down"] });
  const page = await visit(t, `${url}?view=rankings`);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await button(page, "Rewind").click();
  await page.getByRole("slider").fill("1");
  await page.goBack();
  await shows(page, { phase: "watching", turn: 2 });
  await page.goForward();
  await shows(page, { phase: "replay", turn: 1 });

  await button(page, "Back to live").click();
  await shows(page, { phase: "watching" });
  await page.goBack();
  await heading(page, "Rankings").waitFor();
});

test("Back closes only a file, and returns to it from a second try", async (t) => {
  const { url } = await startRelay(t);
  const { game_id } = await hitTheWall(await httpClient(t, url));
  const page = await visit(t, url);
  await page.getByRole("link", { name: "Replays" }).click();
  await openFile(page, await exportOf(url, game_id));
  await page.getByRole("slider").fill("3");
  await button(page, "Try again from here").click();
  await shows(page, { phase: "paused", turn: 3 });

  await page.goBack();
  await shows(page, { phase: "replay", turn: 3 });
  await page.goBack();
  await heading(page, "Recent games").waitFor();
  assert.equal(page.url(), `${url}?view=games`);
});
