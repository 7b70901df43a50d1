// Pages follow a game that something else is playing.
import assert from "node:assert/strict";
import { test } from "node:test";

import { board, button, copied, eventually, shows, showsState } from "../support/browser.js";
import { CLEAR_PATH_SEED } from "../support/games.js";
import { greedyMove, httpClient, stdioClient } from "../support/mcp.js";
import { severalTicks, visit } from "../support/page.js";
import { startRelay, tempFolder } from "../support/relay.js";

/** Waits through as many time-outs as a loaded machine needs. */
async function finish(ai) {
  for (;;) {
    const state = await ai.call("wait_for");
    if (!state.timed_out) return state;
  }
}

test("three pages, one of them late, see the autopilot stop at 100", async (t) => {
  const ai = await stdioClient(t);
  const { watch_url: url } = await ai.call("start_game");
  const pages = [await visit(t, url), await visit(t, url)];
  await ai.call("auto_path_find", { stop_at_score: 100 });
  await ai.call("wait_for", { score: 10 });
  // Holding the autopilot makes sure that the third page arrives in mid-game.
  const midGame = await ai.call("auto_path_find", { enabled: false });
  assert.equal(midGame.status, "running");
  pages.push(await visit(t, url));
  await showsState(pages[2], midGame);

  await ai.call("auto_path_find", { tick_ms: 20 });
  const end = await finish(ai);
  assert.deepEqual([end.score, end.end_reason], [100, "target"]);
  for (const page of pages) {
    await showsState(page, end);
    await page.locator(".overlay").getByText("Reached the target score").waitFor();
    await page.getByText("3 watching").waitFor();
  }
});

test("eating the last free cell is a victory, and a page keeps up flat out", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { width: 10, height: 8 });
  await ai.call("auto_path_find", { tick_ms: 0 });
  const end = await finish(ai);
  assert.equal(end.snake.length, 80);
  await showsState(page, end);
  assert.match(await page.locator("#announcement").textContent(), /Victory.*whole board.*770/);
});

test("the autopilot's route is drawn until it is switched off", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  const bluePixels = () =>
    page.locator("#board").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter(
        (blue, i) => i % 4 === 2 && blue > 230 && data[i - 2] < 80 && data[i + 1] > 100,
      ).length;
    });
  await ai.call("start_game", { seed: 5 });
  await ai.call("auto_path_find", { tick_ms: 1000 });
  await eventually(async () => assert.ok((await bluePixels()) > 50));
  await page.getByRole("switch", { name: "Show its route" }).click();
  await eventually(async () => assert.equal(await bluePixels(), 0));
});

test("only the button takes the snake from an AI, which can take it back", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await button(page, "Step").click();
  await ai.call("start_game", { player: "Ada" });
  await showsState(
    page,
    await ai.call("move_step", { direction: "down", note: "Away from the wall" }),
  );
  await page.locator(".moves").getByText("Away from the wall").waitFor();
  assert.match(await page.locator(".driver").innerText(), /Ada/);

  for (const key of ["ArrowLeft", "Space"]) await page.keyboard.press(key);
  await severalTicks(page);
  assert.equal((await ai.call("get_state")).turn, 1);

  await button(page, "Take over").click();
  await shows(page, { phase: "paused" });
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual((await ai.call("wait_for", { turn: 2 })).snake[0], { x: 4, y: 6 });
  await ai.call("move_step", { direction: "down" });
  await shows(page, { phase: "watching", head: "4,7" });
});

test("a page follows one game from stdio server A to B", async (t) => {
  const dataDir = tempFolder();
  const a = await stdioClient(t, { dataDir });
  let state = await a.call("start_game");
  const b = await stdioClient(t, { dataDir });
  const { game_id, watch_url } = state;
  const page = await visit(t, watch_url);
  const play = async (ai) => {
    state = await ai.call("move_step", { game_id, direction: greedyMove(state) });
    await showsState(page, state);
  };
  for (const ai of [a, b, a]) await play(ai);
  await a.client.close();
  for (const ai of [b, b]) await play(ai);
  assert.deepEqual([state.game_id, (await board(page)).turn], [game_id, 5]);
});

test("the latest reasoning stays in view, however many steps follow it", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { width: 40, height: 40, seed: CLEAR_PATH_SEED });
  const state = await ai.call("move_path", {
    directions: Array(17).fill("right"),
    note: "Straight to the east",
  });
  for (const viewer of [page, await visit(t, url)]) {
    await showsState(viewer, state);
    for (const where of [".reasoning", ".moves"])
      assert.match(await viewer.locator(where).innerText(), /Straight to the east/);
  }
});

test("the connect panel's settings reach this relay", async (t) => {
  const { url, dataDir } = await startRelay(t);
  const page = await visit(t, url);
  await button(page, "Connect AI").click();
  const { args } = JSON.parse(await copied(page, "Copy the settings")).mcpServers.snake;
  assert.deepEqual(args, ["stdio", "--data-dir", dataDir]);
  await button(page, "VS Code").click();
  await button(page, "HTTP").click();
  const { servers } = JSON.parse(await copied(page, "Copy the settings"));
  assert.deepEqual(servers.snake, { type: "http", url: `${url}mcp` });
  await button(page, "OpenCode").click();
  assert.deepEqual(JSON.parse(await copied(page, "Copy the settings")).mcp.snake, {
    type: "remote",
    url: `${url}mcp`,
  });
});

test("markup in a name or a note stays text", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  const markup = "<img src=x onerror=alert(1)>";
  await ai.call("start_game", { player: markup });
  await ai.call("move_step", { direction: "up", note: markup });
  const staysText = async (where) => {
    await page.locator(where).getByText(markup).first().waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  };
  await staysText(".driver");
  await staysText(".moves");
  await button(page, "MCP traffic").click();
  await staysText(".traffic summary");
  await page.getByRole("link", { name: "Replays" }).click();
  await staysText(".games");
});

test("rooms are apart, and a bad room name is explained", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  const state = await ai.call("move_step", { room: "蛇窝", direction: "up" });
  await shows(page, { status: "ready" });
  const enter = async (room) => {
    await page.getByLabel("Room").fill(room);
    await page.keyboard.press("Enter");
  };
  await enter("蛇窝");
  await showsState(page, state);
  assert.equal(await copied(page, "Share"), `${url}?room=${encodeURIComponent("蛇窝")}`);
  await enter("a/b");
  await page.locator(".overlay").getByText("A room name has up to 32").waitFor();
});

test("a link still leads to its room after a chat has added a full stop", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  for (const [room, direction, link] of [
    ["蛇窝", "up", `${url}?room=蛇窝。`],
    ["main", "down", `${url}。`],
  ]) {
    const state = await ai.call("move_step", { room, direction });
    await showsState(await visit(t, link), state);
  }
});

test("a link is copied where the clipboard is denied", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  await page.evaluate(
    () => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))),
  );
  await button(page, "Share").click();
  await page.locator("#notice").getByText("Copied").waitFor();
  await page.context().grantPermissions(["clipboard-read"]);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), url);
});
