// Choosing a mode, and the replay's tools for the authors of Battlesnake bots.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { button, copied, eventually, shows, showsState } from "../support/browser.js";
import { openFile } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { eatStepByStep, PHONE, visit } from "../support/page.js";
import { joinAs, personalLink, startClass } from "../support/players.js";
import { BINARY, ENV, ROOT, startRelay } from "../support/relay.js";

const ROYALE = join(ROOT, "shared/tests/fixtures/royale-v3.json");

const run = (...args) => execFileSync(BINARY, args, { env: ENV, encoding: "utf8" });

/** The colour in the middle of a cell of the board, as `r,g,b,a`. */
function colourOf(page, { x, y }, side) {
  return page.locator("#board").evaluate(
    (canvas, place) => {
      const [left, top] = place.map((share) => Math.floor(share * canvas.width));
      return canvas.getContext("2d").getImageData(left, top, 1, 1).data.join();
    },
    [(x + 0.5) / side, (y + 0.5) / side],
  );
}

test("a mode that is tapped on the start card is played, drawn and remembered", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const page = await visit(t, url, PHONE);
  await button(page, "Walls").first().tap();
  await page.reload();
  await button(page, "Step").tap();
  await button(page, "Up").tap();
  await shows(page, { turn: 1 });
  const state = await ai.call("get_state");
  assert.equal(state.mode, "walls");
  await showsState(page, state);
  const colours = await Promise.all(state.walls.map((cell) => colourOf(page, cell, 20)));
  assert.equal(new Set(colours).size, 1);
  assert.notEqual(await colourOf(page, { x: 1, y: 5 }, 20), colours[0]);
});

test("a snake leaves by the top in the mode wrap, and is ranked in that mode alone", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const page = await visit(t, url);
  await button(page, "Wrap").first().click();
  await button(page, "Step").click();
  for (let turn = 1; turn <= 6; turn++) {
    await page.keyboard.press("ArrowUp");
    await shows(page, { turn });
  }
  await shows(page, { status: "running", head: "5,19" });

  await ai.call("auto_path_find", { stop_at_score: 30, tick_ms: 0 });
  await ai.call("wait_for");
  await page.locator("a.place").click();
  assert.equal(page.url(), `${url}?view=rankings&mode=wrap`);
  await page.locator(".row").waitFor();
  await button(page, "Classic").click();
  await page.locator(".row").waitFor({ state: "detached" });
});

test("each mode has a best score of its own, for a visitor and for a player", async (t) => {
  const { joinLink, url } = await startClass(t);
  const player = await joinAs(t, joinLink, "Amy");
  const token = (await personalLink(player)).split("#key=")[1];
  await player.getByRole("link", { name: "My room" }).click();
  const open = await startRelay(t);
  const cases = [
    [player, await httpClient(t, url, { token })],
    [await visit(t, open.url), await httpClient(t, open.url)],
  ];
  for (const [page, ai] of cases) {
    await button(page, "Wrap").first().click();
    await eatStepByStep(page, ai);
    await ai.call("end_game");
    await page.reload();
    await page.getByText("New best!").first().waitFor();
    assert.equal(await page.locator(".best dd").innerText(), "10");
    await ai.call("start_game");
    await page.locator(".best dd", { hasText: /^0$/ }).waitFor();
  }
});

test("a duel from the start card wraps if Wrap is chosen", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  await button(page, "Wrap").first().click();
  await button(page, "Easy").click();
  await shows(page, { status: "running" });
  assert.equal((await (await httpClient(t, url)).call("get_state")).mode, "wrapped");
});

test("the lobby opens a match in the chosen mode, and its rematch keeps it", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const page = await visit(t, url, PHONE);
  for (const name of ["Arena", "Solo match", "1", "7", "Open a match", "Take a seat"])
    await button(page, name).last().tap();
  await shows(page, { status: "over" });
  const first = await ai.call("get_state");
  assert.deepEqual([first.mode, first.snakes.length], ["solo", 1]);

  await button(page, "Rematch").tap();
  await eventually(async () => {
    const second = await ai.call("get_state");
    assert.deepEqual([second.game_id === first.game_id, second.mode], [false, "solo"]);
  });
});

test("a replay shows hazards, a bot's latency and its shout, and copies its request", async (t) => {
  const page = await visit(t, `${(await startRelay(t)).url}?view=games`);
  const game = JSON.parse(readFileSync(ROYALE, "utf8"));
  await openFile(page, readFileSync(ROYALE));
  const seek = async (turn) => {
    await page.getByRole("slider").fill(`${turn}`);
    await shows(page, { turn });
  };
  await seek(11);
  const seat = await page.locator(".seats li").first().innerText();
  assert.match(seat, new RegExp(`${game.turns[10].latencies[0].ms} ms.*转圈 10`, "s"));
  assert.equal(
    await copied(page, "Copy circler's /move request for turn 11"),
    run("request", ROYALE, "--turn", "11", "--snake", "0").trim(),
  );

  // Food or a snake may cover some of the hazards, but not all.
  const colours = () => Promise.all(game.turns[24].hazards.map((cell) => colourOf(page, cell, 7)));
  const before = await colours();
  await seek(25);
  await eventually(async () => {
    const changed = (await colours()).filter((colour, index) => colour !== before[index]);
    assert.equal(changed.length, 7);
  });
});

test("a Battlesnake log opens, and one that breaks the rules says where", async (t) => {
  const { url, dataDir } = await startRelay(t);
  const ai = await httpClient(t, url);
  const setup = { room: "pit", mode: "constrictor", bots: ["random", "greedy"], width: 7, seed: 1 };
  const { game_id } = await ai.call("start_match", setup);
  const end = await ai.call("wait_for", { room: "pit" });
  const log = run("games", "export", game_id, "--format", "battlesnake", "--data-dir", dataDir);

  const page = await visit(t, `${url}?view=games`);
  await openFile(page, log.replaceAll('"health":100', '"health":99'));
  await page.locator("#notice").getByText('on turn 1, snake "random"').waitFor();
  await openFile(page, log);
  await page.getByText("Battlesnake log").waitFor();
  await button(page, "Last turn").click();
  await shows(page, { status: "over", turn: end.turn });
});
