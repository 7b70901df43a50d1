// Reviews, second tries and puzzles.
import assert from "node:assert/strict";
import { test } from "node:test";

import { board, button, copied, eventually, shows, showsState } from "../support/browser.js";
import { hitTheWall, puzzle } from "../support/games.js";
import { greedyMove, httpClient } from "../support/mcp.js";
import { PHONE, arrow, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

const SENTENCE = "Trapped on turn 229, seven steps before the end: down would have lived";
const NOTE = "<img src=x> 直奔食物";

/** Plays the game of which `SENTENCE` is true, and returns its states. */
async function playGreedily(ai) {
  const states = [await ai.call("start_game", { seed: 2, width: 15, height: 15 })];
  while (states.at(-1).status !== "over") {
    states.push(
      await ai.call("move_step", {
        direction: greedyMove(states.at(-1)),
        note: NOTE,
        view: "brief",
      }),
    );
  }
  return states;
}

/** The colour at the centre of a cell of a square board. */
function colourAt(page, side, { x, y }) {
  const read = (canvas, at) => [
    ...canvas.getContext("2d").getImageData(...at.map((it) => it * canvas.width), 1, 1).data,
  ];
  return page.locator("#board").evaluate(read, [(x + 0.5) / side, (y + 0.5) / side]);
}

test("a death leads to its mistake, its escape and a second try", async (t) => {
  const relay = await startRelay(t);
  const [page, ai] = await Promise.all([visit(t, relay.url), httpClient(t, relay.url)]);
  const before = (await playGreedily(ai))[229];
  await button(page, SENTENCE).click();
  await showsState(page, before);
  await page.locator(".review").getByText(NOTE).waitFor();
  const { x, y } = before.snake[0];
  await eventually(async () =>
    assert.deepEqual(await colourAt(page, 15, { x, y: y - 1 }), [240, 50, 63, 255]),
  );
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
  assert.deepEqual(
    [again.snake[0], again.score, again.driver.kind],
    [{ x, y: y + 1 }, 220, "person"],
  );
  await button(page, "Rewind").click();
  await shows(page, { phase: "replay", turn: 229 });
  assert.equal(await page.locator(".review").count(), 0, "a running game has no review");
  assert.equal(await page.locator("[type=range]").getAttribute("min"), "229");
});

test("an escape begins with a bold arrow, and is not drawn across the snake", async (t) => {
  const relay = await startRelay(t);
  const states = await playGreedily(await httpClient(t, relay.url));
  const {
    game_id,
    snake: [head, ...body],
  } = states[229];
  const page = await visit(t, `${relay.url}?replay=${game_id}&turn=229`);
  const blueShare = (cell) =>
    page.locator("#board").evaluate((canvas, { x, y }) => {
      const side = Math.floor(canvas.width / 15);
      const { data } = canvas
        .getContext("2d")
        .getImageData((x * canvas.width) / 15, (y * canvas.width) / 15, side, side);
      return (
        data.filter(
          (red, at) => at % 4 === 0 && red < 100 && data[at + 2] > 230 && data[at + 3] > 99,
        ).length /
        side ** 2
      );
    }, cell);
  await eventually(async () => assert.ok((await blueShare({ x: head.x, y: head.y + 1 })) > 0.25));
  for (const cell of body) assert.equal(await blueShare(cell), 0, JSON.stringify(cell));
});

test("the verdict, the Moves list and the note give a move the same number", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  await hitTheWall(await httpClient(t, url));
  const verdict = page.getByRole("button", { name: "One wrong step, on turn 5:" });
  await verdict.waitFor();
  assert.match(await page.locator(".moves li").first().innerText(), /^5\s+chosen on turn 5$/);
  await verdict.click();
  await shows(page, { phase: "replay", turn: 5 });
  assert.match(
    await page.locator(".turn-note").innerText(),
    /^5\s+chosen on turn 5$/,
    "the marked mistake's note",
  );
  await button(page, "Previous turn").click();
  await shows(page, { turn: 4 });
  assert.match(
    await page.locator(".turn-note").innerText(),
    /^3\s+chosen on turn 3$/,
    "the last move's note",
  );
});

test("a second try replaces the last one and is saved, after a reload too", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const { game_id } = await hitTheWall(ai);
  const page = await visit(t, `${url}?replay=${game_id}&turn=2`);
  const games = new Set([game_id]);
  for (const returnToReplay of [
    () => page.goBack(),
    () => page.goto(`${url}?replay=${game_id}&turn=2`),
    () => {},
  ]) {
    await page.getByText("With the same seed, and unranked").waitFor();
    await button(page, "Try again from here").click();
    await shows(page, { phase: "paused", turn: 2 });
    await button(page, "Step").click();
    await page.keyboard.press("ArrowLeft");
    await eventually(async () => {
      const state = await ai.call("get_state");
      assert.deepEqual([games.has(state.game_id), state.turn], [false, 3]);
      games.add(state.game_id);
    });
    await returnToReplay();
  }
  assert.equal(games.size, 4);
});

test("a second try says that it is local, and ends no ranked game that is out of view", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const { game_id } = await hitTheWall(ai);
  const page = await visit(t, url);
  for (const name of ["Step", "New game", "Down"]) await button(page, name).click();
  const ranked = await eventually(async () => {
    const state = await ai.call("get_state");
    assert.equal(state.turn, 1);
    return state;
  });
  await page.goto(`${url}?replay=${game_id}&turn=2`);
  await page.getByText("It stays in this browser, and is not saved").waitFor();
  await button(page, "Try again from here").click();
  await page.getByText("Local game, unranked").waitFor();
  await button(page, "Fast").click();
  await page.keyboard.press("ArrowUp");
  await page.getByText("New games stay in this browser until you rejoin the room.").waitFor();
  const after = await ai.call("get_state");
  assert.deepEqual([after.game_id, after.status], [ranked.game_id, "running"]);
});

test("a watcher without the token reads the review in Chinese, and tries again locally", async (t) => {
  const token = "a-token-that-is-long-enough";
  const relay = await startRelay(t, { args: ["--token", token] });
  const ai = await httpClient(t, relay.url, { token });
  const end = (await playGreedily(ai)).at(-1);
  const page = await visit(t, relay.url, { ...PHONE, locale: "zh-CN" });
  await button(page, "第 229 回合走入绝境，距结束还有 7 步：当时向下就能活").tap();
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
  let download;
  const prepare = async (page) => {
    download = page.context().waitForEvent("requestfinished", (it) => it.url().includes("worker_bg"));
  };
  const page = await visit(t, `${relay.url}?view=games`, { prepare });
  await download;
  await relay.kill();
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "game.json", mimeType: "application/json", buffer });
  await page.getByRole("heading", { name: SENTENCE }).waitFor();
});

test("puzzles are the terminal's, and keep a streak through a reload", async (t) => {
  const relay = await startRelay(t);
  const prepare = (page) => page.clock.setFixedTime(new Date("2027-01-01T20:00:00Z"));
  const page = await visit(t, `${relay.url}?view=puzzles`, {
    timezoneId: "Asia/Shanghai",
    prepare,
  });
  const onBoard = async (depth) => {
    await eventually(async () =>
      assert.equal(await page.locator(".scores dd").nth(1).innerText(), `${depth}`),
    );
    const shown = puzzle(await page.locator(".puzzle[data-number]").getAttribute("data-number"));
    await shows(page, {
      phase: "puzzle",
      turn: 0,
      head: `${shown.snake[0].x},${shown.snake[0].y}`,
    });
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
