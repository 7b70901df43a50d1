// Saved games, files and rewinding.
import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { board, button, copied, eventually, shows, showsState } from "../support/browser.js";
import { openFile } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { severalTicks, visit } from "../support/page.js";
import { ROOT, startRelay, tempFolder } from "../support/relay.js";

const fixture = (name) => readFileSync(join(ROOT, "shared/tests/fixtures", name), "utf8");

test("the engine in the browser gives the fixtures' native results", async (t) => {
  const page = await visit(t, `${(await startRelay(t)).url}?view=games`);
  for (const name of ["classic-v1.json", "arena-v1.json"]) {
    // Opening a file plays it from its seed, so every food is checked too.
    const game = JSON.parse(fixture(name));
    await openFile(page, `\ufeff${JSON.stringify(game, null, 4).replaceAll("\n", "\r\n")}`);
    await button(page, "Last turn").click();
    await shows(page, { status: "over", turn: game.result.turn, score: game.result.score });
    await button(page, "Close the file").click();
  }
});

test("a file opens in UTF-16, and with a replacement character of its own", async (t) => {
  const page = await visit(t, `${(await startRelay(t)).url}?view=games`);
  const game = JSON.parse(fixture("arena-v1.json"));
  for (const [name, encoding] of [
    ["小蛇", "utf16le"],
    ["cut \ufffd", "utf8"],
  ]) {
    game.players[0].name = name;
    await openFile(page, Buffer.from(`\ufeff${JSON.stringify(game)}`, encoding));
    await page.getByText(name).first().waitFor();
    await button(page, "Close the file").click();
  }
});

test("a wrong file gets a message that names the turn or the cause", async (t) => {
  const page = await visit(t, `${(await startRelay(t)).url}?view=games`);
  const good = fixture("classic-v1.json");
  const reversed = JSON.parse(good);
  reversed.turns[1].moves = ["down"];
  const cases = [
    [good.slice(0, 900), /cut off/],
    [JSON.stringify(reversed), /turn 2 .*reverse/],
    ["a,b\n1,2", /not a snake-mcp game/],
    [
      Buffer.from(JSON.stringify({ ...JSON.parse(good), room: "café" }), "latin1"),
      /Save it as UTF-8/,
    ],
  ];
  for (const [content, message] of cases) {
    await openFile(page, content);
    await page.locator("#notice").getByText(message).waitFor();
  }
  const huge = join(tempFolder(), "huge.json");
  writeFileSync(huge, good);
  truncateSync(huge, 257 << 20);
  await page.locator("[type=file]").setInputFiles(huge);
  await page.locator("#notice").getByText("larger than 256 MiB").waitFor();
  await page.goto(new URL("?replay=nothing", page.url()).href);
  await page.getByText("No saved game has this ID").waitFor();
});

test("a recent game replays by scrub bar, keys and link, and exports", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const turns = [await ai.call("start_game", { player: "Ada" })];
  for (const direction of ["down", "down", "right", "up"]) {
    turns.push(await ai.call("move_step", { direction, note: `note ${turns.length}` }));
  }
  await ai.call("auto_path_find", { stop_at_score: 400, tick_ms: 0 });
  const end = await ai.call("wait_for");

  const page = await visit(t, url);
  await page.getByRole("link", { name: "Replays" }).click();
  await page.getByRole("link", { name: "Ada" }).click();
  await eventually(async () => assert.ok((await board(page)).turn > 0));
  assert.equal(page.url(), `${url}?replay=${end.game_id}`);
  await page.getByRole("slider").fill("2");
  await showsState(page, turns[2]);
  for (const [key, state] of [
    ["End", end],
    ["Home", turns[0]],
    ["ArrowRight", turns[1]],
  ]) {
    await page.keyboard.press(key);
    await showsState(page, state);
  }
  await button(page, "Next turn").click();
  assert.match(await page.locator(".moves li").first().innerText(), /note 2/);

  const linked = await visit(t, await copied(page, "Link to this turn"));
  await showsState(linked, turns[2]);
  assert.equal(await linked.getByRole("slider").inputValue(), "2");
  await button(linked, "64×").click();
  await button(linked, "Play").click();
  await showsState(linked, end);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export" }).click(),
  ]);
  await page.goBack();
  await openFile(page, readFileSync(await download.path()));
  await button(page, "Last turn").click();
  await showsState(page, end);
});

test("a viewer rewinds past its arrival, is not pulled back, and returns to live", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const first = await ai.call("move_step", { direction: "down" });
  await ai.call("move_step", { direction: "down" });
  const page = await visit(t, url);
  await button(page, "Rewind").click();
  await page.getByRole("slider").fill("1");
  const latest = await ai.call("move_step", { direction: "right" });
  await page.getByText("1 / 3").waitFor();
  await severalTicks(page);
  await showsState(page, first);
  await button(page, "Back to live").click();
  await showsState(page, latest);
  await showsState(page, await ai.call("move_step", { direction: "right" }));
});

test("older games load a page at a time, and Back returns to the same place among them", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  for (let game = 0; game < 27; game++)
    await ai.call("move_step", { room: `r${game}`, direction: "up" });
  const page = await visit(t, `${url}?view=games`);
  await button(page, "Older games").click();
  await eventually(async () => assert.equal(await page.locator(".row").count(), 27));
  assert.equal(await button(page, "Older games").count(), 0);

  const oldest = page.locator(".row").last();
  await oldest.scrollIntoViewIfNeeded();
  const place = await oldest.boundingBox();
  await oldest.click();
  await shows(page, { phase: "replay" });
  assert.equal(await copied(page, "Share"), page.url());
  await page.goBack();
  await eventually(async () => assert.deepEqual(await oldest.boundingBox(), place));
});

test("a rewound game goes on growing after the relay restarts", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  const ai = await httpClient(t, relay.url);
  await ai.call("move_step", { direction: "down" });
  await button(page, "Rewind").click();
  await page.getByText("0 / 1").waitFor();
  await page.context().setOffline(true);
  await relay.kill();
  await startRelay(t, relay);
  await ai.call("move_step", { direction: "down" });
  await page.context().setOffline(false);
  await page.getByText("0 / 2").waitFor();
  const latest = await ai.call("move_step", { direction: "down" });
  await button(page, "Back to live").click();
  await showsState(page, latest);
});

test("another room's running game says that it is loading, grows, and leads to its room", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("move_step", { room: "den", direction: "down" });
  const page = await visit(t, `${url}?view=games`);
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/api/games/*", (route) => released.then(() => route.continue()));
  await page.locator("a.row").click();
  await page.locator("main").getByText("Loading…").waitFor();
  release();
  await page.getByText("1 / 1").waitFor();
  const latest = await ai.call("move_step", { room: "den", direction: "down" });
  await page.getByText("2 / 2").waitFor();
  await page.getByRole("link", { name: "Watch it live" }).click();
  await page.waitForURL(`${url}?room=den`);
  await showsState(page, latest);
});
