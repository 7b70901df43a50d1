// Reviews, second tries and puzzles.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { board, button, copied, eventually, shows, showsState } from "../support/browser.js";
import { greedyMove, httpClient } from "../support/mcp.js";
import { PHONE, arrow, severalTicks, visit } from "../support/page.js";
import { BINARY, startRelay } from "../support/relay.js";

const SENTENCE = "Trapped on turn 229, seven steps before the end: down would have lived";
const NOTE = "<img src=x> 直奔食物";

/** Plays the game of which `SENTENCE` is true, and returns its states. */
async function playGreedily(ai) {
  const states = [await ai.call("start_game", { seed: 2, width: 15, height: 15 })];
  while (states.at(-1).status !== "over") {
    states.push(await ai.call("move_step", { direction: greedyMove(states.at(-1)), note: NOTE, view: "brief" }));
  }
  return states;
}

/** The colour at the centre of a cell of a board with this many to a side. */
function colourAt(page, side, { x, y }) {
  const read = (canvas, at) => [...canvas.getContext("2d").getImageData(...at.map((it) => it * canvas.width), 1, 1).data];
  return page.locator("#board").evaluate(read, [(x + 0.5) / side, (y + 0.5) / side]);
}

function puzzle(number) {
  return JSON.parse(execFileSync(BINARY, ["puzzles", "--seed", number, "--count", "1", "--json"])).puzzles[0];
}

test("a death leads to its mistake, its escape and a second try", async (t) => {
  const relay = await startRelay(t);
  const [page, ai] = await Promise.all([visit(t, relay.url), httpClient(t, relay.url)]);
  const before = (await playGreedily(ai))[229];
  await button(page, SENTENCE).click();
  await showsState(page, before);
  await page.locator(".review").getByText(NOTE).waitFor();
  const { x, y } = before.snake[0];
  await eventually(async () => assert.deepEqual(await colourAt(page, 15, { x, y: y - 1 }), [240, 50, 63, 255]));
  const [red, , blue] = await colourAt(page, 15, { x, y: y + 1 });
  assert.ok(blue > 200 && red < 100, "the escape is drawn");
  assert.equal(await page.locator(".timeline .lost").getAttribute("d"), "M230 0H236V1H230z");
  assert.equal((await page.locator(".timeline .food").getAttribute("d")).match(/M/g).length, 22);

  await button(page, "Play the escape").click();
  await page.getByRole("heading", { name: "Safe: the autopilot cannot lose from here" }).waitFor();
  const { review } = await ai.call("review_game");
  await shows(page, { status: "running", turn: 229 + review.escape.length });

  await button(page, "Try again from here").click();
  await shows(page, { phase: "paused", turn: 229 });
  await button(page, "Step").click();
  await page.keyboard.press("ArrowDown");
  const again = await ai.call("wait_for", { turn: 230 });
  assert.deepEqual([again.snake[0], again.score, again.driver.kind], [{ x, y: y + 1 }, 220, "person"]);
  await button(page, "Rewind").click();
  await shows(page, { phase: "replay", turn: 229 });
  assert.equal(await page.locator(".review").count(), 0, "a running game has no review");
  assert.equal(await page.locator("[type=range]").getAttribute("min"), "229");
});

test("a watcher without the token reads the review in Chinese, and tries again locally", async (t) => {
  const token = "a-token-that-is-long-enough";
  const relay = await startRelay(t, { args: ["--token", token] });
  const ai = await httpClient(t, relay.url, { token });
  const end = (await playGreedily(ai)).at(-1);
  const page = await visit(t, relay.url, { ...PHONE, locale: "zh-CN" });
  await button(page, "第 229 步后走入绝境，距结束还有 7 步：当时向下就能活").tap();
  await button(page, "从这里重试").tap();
  await shows(page, { phase: "paused", turn: 229 });
  await button(page, "向下").tap();
  await page.getByRole("button", { name: /一步走错/ }).waitFor();
  assert.equal((await ai.call("get_state")).game_id, end.game_id);
});

test("an opened file is reviewed with no relay", async (t) => {
  const relay = await startRelay(t);
  const { game_id } = (await playGreedily(await httpClient(t, relay.url))).at(-1);
  const buffer = Buffer.from(await (await fetch(`${relay.url}api/games/${game_id}`)).text());
  const page = await visit(t, `${relay.url}?view=games`);
  await relay.kill();
  await page.locator("[type=file]").setInputFiles({ name: "game.json", mimeType: "application/json", buffer });
  await page.getByRole("heading", { name: SENTENCE }).waitFor();
});

test("puzzles are the terminal's, and keep a streak through a reload", async (t) => {
  const relay = await startRelay(t);
  const prepare = (page) => page.clock.setFixedTime(new Date("2027-01-01T20:00:00Z"));
  const page = await visit(t, `${relay.url}?view=puzzles`, { timezoneId: "Asia/Shanghai", prepare });
  const onBoard = async (depth) => {
    await eventually(async () => assert.equal(await page.locator(".scores dd").nth(1).innerText(), `${depth}`));
    const shown = puzzle(await page.locator(".puzzle").getAttribute("data-number"));
    await shows(page, { phase: "puzzle", turn: 0, head: `${shown.snake[0].x},${shown.snake[0].y}` });
    return shown;
  };
  const daily = await onBoard(10);
  assert.equal(daily.number, (Date.UTC(2027, 0, 2) / 86_400_000) * 20 + 8);
  assert.equal(await copied(page, "Share"), `${relay.url}?view=puzzles&puzzle=${daily.number}`);
  await page.keyboard.press(arrow(daily.answer));
  await button(page, "Next puzzle").click();
  await page.keyboard.press(arrow((await onBoard(3)).answer));
  await page.getByRole("heading", { name: "Correct" }).waitFor();
  await page.reload();
  await onBoard(4);
  assert.equal(await page.locator(".scores .lead dd").innerText(), "2");
});

test("on a phone, a wrong answer plays out the trap", async (t) => {
  const page = await visit(t, `${(await startRelay(t)).url}?view=puzzles&puzzle=3`, PHONE);
  assert.equal(await button(page, "Up").isDisabled(), true);
  await button(page, "Right").tap();
  await shows(page, { status: "over", turn: 6 });
  await page.getByText("It lasts five steps at most: left would have lived").waitFor();
  await button(page, "Play the escape").tap();
  await page.getByRole("heading", { name: /^Safe/ }).waitFor();
  await severalTicks(page);
  assert.equal((await board(page)).status, "running");
});
