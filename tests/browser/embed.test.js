// An embed names its players, and fits any frame.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, copied, eventually } from "../support/browser.js";
import { CLEAR_PATH_SEED } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { PHONE, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { serveSite } from "../support/site.js";

const LONG_NAME = "<b>A very long name</b> 名名名名名";

/** Waits until `frame` lists `players`, each as a name and a figure. */
function lists(frame, players) {
  const read = (items) => items.map((item) => [...item.children].map((part) => part.textContent));
  return eventually(async () =>
    assert.deepEqual(await frame.locator(".scoreboard li").evaluateAll(read), players),
  );
}

/** Waits until the board, with the players below it, is within the screen and reaches across or down it. */
function fits(page, frame = page) {
  return eventually(async () => {
    const { width, height } = page.viewportSize();
    const board = await frame.locator("#board").boundingBox();
    const players = await Promise.all(
      (await frame.locator(".scoreboard li > *").all()).map((part) => part.boundingBox()),
    );
    for (const box of [board, ...players]) {
      assert.ok(
        box.width > 0 &&
          box.x >= 0 &&
          box.x + box.width <= width &&
          box.y >= 0 &&
          box.y + box.height <= height,
        JSON.stringify(box),
      );
    }
    assert.ok(players.length > 0 && players.every(({ y }) => y >= board.y + board.height));
    assert.ok(board.width > 0.9 * width || board.height > 0.6 * height, JSON.stringify(board));
  });
}

test("Share's code fits a phone, with the name and the score", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { player: LONG_NAME });
  const page = await visit(t, url);
  await button(page, "Share").click();
  const body = `<meta name="viewport" content="width=device-width">${await copied(page, "Copy the code")}`;
  const phone = await visit(t, `${url}embed`, PHONE);
  await phone.goto(await serveSite(t, { "/": { body } }));
  const frame = phone.locator("iframe").contentFrame();
  await lists(frame, [[LONG_NAME, "0"]]);
  await fits(phone, frame);
  assert.equal(
    await phone.evaluate(() => document.documentElement.scrollWidth),
    PHONE.viewport.width,
  );

  await ai.call("auto_path_find", { stop_at_score: 20, tick_ms: 5 });
  await lists(frame, [[`${LONG_NAME} · Autopilot`, "20"]]);
});

test("a finished game keeps its player's name, in a room and as a replay", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const { game_id } = await ai.call("start_game", { player: "Ada", seed: CLEAR_PATH_SEED });
  const { status, score } = await ai.call("move_path", { directions: Array(6).fill("up") });
  assert.equal(status, "over");
  for (const query of ["room=main", `replay=${game_id}`])
    await lists(await visit(t, `${url}embed?${query}`), [["Ada", `${score}`]]);
});

test("boards of any shape and matches of any size fit frames of any shape", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { room: "wide", width: 40, height: 10, player: LONG_NAME });
  await ai.call("start_game", { room: "tall", width: 10, height: 40, player: LONG_NAME });
  await ai.call("start_match", { room: "crowd", seats: 8, bots: Array(7).fill("careful") });
  await ai.call("join_match", { room: "crowd", player: LONG_NAME });
  const page = await visit(t, `${url}embed`, PHONE);
  for (const [room, players] of [
    ["wide", 1],
    ["tall", 1],
    ["crowd", 8],
  ]) {
    await page.goto(`${url}embed?room=${room}`);
    await eventually(async () =>
      assert.equal(await page.locator(".scoreboard li").count(), players),
    );
    for (const [width, height] of [
      [390, 844],
      [844, 390],
      [280, 280],
      [1920, 1080],
    ]) {
      await page.setViewportSize({ width, height });
      await fits(page);
    }
  }
});

test("a replay is asked for again after the relay was busy", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const { game_id } = await ai.call("start_game", { player: "Ada" });
  await ai.call("move_step", { direction: "down" });
  const busy = { status: 503, json: { error: { code: "unavailable", message: "Busy." } } };
  const prepare = (page) =>
    page.route("**/api/games/*", (route) => route.fulfill(busy), { times: 1 });
  const page = await visit(t, `${url}embed?replay=${game_id}`, { prepare });
  await page.locator('#board[data-turn="1"]').waitFor();
  assert.equal(await page.locator(".scoreboard bdi").textContent(), "Ada");
});
