// Why a match was lost, and the worker that reviews games and makes puzzles.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { button, shows } from "../support/browser.js";
import { openFile } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { PHONE, visit } from "../support/page.js";
import { ROOT, startRelay } from "../support/relay.js";

/** A retry of a royale match, in which `greedy` is trapped by `strong`. */
const TRAPPED = readFileSync(join(ROOT, "shared/tests/fixtures/retry-v4.json"));

test("a lost duel with the champion is explained, and can be tried again", async (t) => {
  const relay = await startRelay(t);
  const [page, ai] = await Promise.all([visit(t, relay.url, PHONE), httpClient(t, relay.url)]);
  await button(page, "Champion").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await button(page, "Champion").tap();
  const verdict = page.locator(".verdict button");
  await verdict.waitFor();
  const { review, game_id } = await ai.call("review_game");
  const [{ last_safe_turn: turn, better }] = review.deaths;
  assert.match(await verdict.innerText(), new RegExp(`turn\\s${turn}: going ${better} was safe$`));

  await verdict.tap();
  await shows(page, { phase: "replay", turn });
  await page.getByText("whatever its rivals do").waitFor();
  await button(page, "Try again from here").tap();
  await shows(page, { phase: "countdown", turn });
  await page.locator(".seats .tag", { hasText: "You" }).waitFor();
  const again = await ai.call("get_state");
  const before = await ai.call("get_state", { game_id, turn });
  assert.notEqual(again.game_id, game_id);
  assert.deepEqual(again.board, before.board);
  assert.deepEqual(
    again.snakes.map(({ kind }) => kind),
    ["bot", "person"],
  );
});

test("a file's review shows the forced kill and who was ahead", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, `${url}?view=games`);
  await openFile(page, TRAPPED);
  const heading = page.getByRole("heading", { name: /greedy · Walked into a trap on turn/ });
  const turn = Number((await heading.innerText()).match(/\d+/)[0]);
  await button(page, "Go to that turn").click();
  await shows(page, { phase: "replay", turn });
  assert.equal(await page.locator(".timeline .mistake").getAttribute("d"), `M${turn} 0V1`);
  const graph = page.getByRole("img", { name: "an estimate" });
  const strokes = await graph
    .locator("polyline")
    .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
  assert.equal(new Set(strokes.filter((stroke) => stroke.startsWith("rgb"))).size, 2);

  await button(page, "Show the forced kill").click();
  await page.getByRole("heading", { name: "A forced kill" }).waitFor();
  await shows(page, { status: "over" });
  await page.getByText(`Take over greedy's snake on turn ${turn}.`).waitFor();
});

test("the page goes on while the worker has not answered, and asks again if it fails", async (t) => {
  const { url } = await startRelay(t);
  const { promise: requested, resolve } = Promise.withResolvers();
  const prepare = (page) => page.context().route("**/snake-worker_bg.wasm", resolve, { times: 1 });
  const page = await visit(t, `${url}?view=games`, { prepare });
  await openFile(page, TRAPPED);
  await page.getByText("Reviewing the game…").waitFor();
  await button(page, "Last turn").click();
  await shows(page, { status: "over" });

  await (await requested).fulfill({ contentType: "application/wasm", body: "not wasm" });
  await page.getByText("Trying again…").waitFor();
  await button(page, "Show the forced kill").waitFor();
});
