// A download that fails is retried or explained.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { button, shows } from "../support/browser.js";
import { hitTheWall } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { visit } from "../support/page.js";
import { BINARY, ENV, startRelay } from "../support/relay.js";

test("a review that fails to load says so, and is fetched again", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  await page.route("**/review", (route) => route.abort());
  await hitTheWall(await httpClient(t, url));
  await page.getByText("The review could not be loaded. Trying again…").waitFor();
  await page.unroute("**/review");
  await page.getByRole("button", { name: "One wrong step" }).waitFor();
});

test("the review of a game that has gone says so", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  await page.route("**/review", (route) => route.continue({ url: `${url}api/games/gone/review` }));
  await hitTheWall(await httpClient(t, url));
  await page.getByText("This game is no longer saved, so it has no review.").waitFor();
});

test("the list of bots is fetched again after a failure", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url, {
    prepare: (page) => page.route("**/api/info", (route) => route.abort(), { times: 1 }),
  });
  for (const name of ["Arena", "Open a match", "greedy"]) await button(page, name).click();
  await page.locator(".seats").getByText("greedy").waitFor();
});

test("Export and the GIFs say why they failed, and save no file", async (t) => {
  const relay = await startRelay(t);
  const { game_id } = await hitTheWall(await httpClient(t, relay.url));
  const pages = new Map();
  const downloads = [];
  for (const name of ["Export", "GIF", "GIF up to here"]) {
    const page = await visit(t, `${relay.url}?replay=${game_id}&turn=2`);
    await shows(page, { turn: 2 });
    pages.set(
      name,
      page.on("download", (download) => downloads.push(download)),
    );
  }
  execFileSync(BINARY, ["games", "delete", game_id, "--data-dir", relay.dataDir], { env: ENV });
  for (const [name, page] of pages) {
    await page.getByRole("link", { name, exact: true }).click();
    await page
      .locator("#notice")
      .getByText("The download failed. No saved game has this ID.")
      .waitFor();
  }

  await relay.kill();
  await pages.get("Export").getByRole("link", { name: "Export" }).click();
  await pages
    .get("Export")
    .locator("#notice")
    .getByText("The download failed. The relay cannot be reached.")
    .waitFor();
  assert.deepEqual(downloads, []);
});
