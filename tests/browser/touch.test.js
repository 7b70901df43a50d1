// One tap or drag does one thing.
import assert from "node:assert/strict";
import { test } from "node:test";

import { board, button, eventually, shows } from "../support/browser.js";
import { hitTheWall, puzzle } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { PHONE, severalTicks, TALL_PHONE, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { centreOf, drag, fingerAt } from "../support/touch.js";

/** Puzzle 3 offers Left, which lives, and Right, which is a trap. */
const PUZZLE = "?view=puzzles&puzzle=3";

/** Opens that puzzle, and waits until the worker has made it. */
async function openPuzzle(t, url, device) {
  const page = await visit(t, url + PUZZLE, device);
  await page.locator(".puzzle[data-number]").waitFor();
  return page;
}

const hasScrolled = (page) =>
  eventually(async () => assert.ok((await page.evaluate(() => scrollY)) > 0));

async function centreOfCell(page, { x, y }) {
  await severalTicks(page);
  const box = await page.locator("#board").boundingBox();
  return { x: box.x + ((x + 0.5) * box.width) / 10, y: box.y + ((y + 0.5) * box.height) / 10 };
}

test("a tap on a puzzle's arrow key does not also press the button that appears under it", async (t) => {
  const { url } = await startRelay(t);
  for (const [key, verdict] of [
    ["Left", "Correct"],
    ["Right", "A trap"],
  ]) {
    const page = await openPuzzle(t, url, TALL_PHONE);
    // Next puzzle appears over the top of the Right key.
    await button(page, key).tap({ position: { x: 40, y: 20 } });
    await severalTicks(page);
    assert.equal(page.url(), url + PUZZLE);
    assert.equal(await page.locator(".banner h2").innerText(), verdict);
  }
});

test("a finger that is on a key or the board when the game ends presses nothing as it lifts", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  // On a tablet the result's card appears over the board, and on a phone in place of the keys.
  const tablet = { ...TALL_PHONE, viewport: { width: 1024, height: 768 } };
  for (const [device, held] of [
    [tablet, "#board"],
    [TALL_PHONE, ".pad [title=Right]"],
  ]) {
    const page = await visit(t, url, device);
    for (const name of ["Step", "New game"]) await button(page, name).tap();
    await shows(page, { phase: "playing", status: "running" });
    const finger = await fingerAt(page, await centreOf(page.locator(held)));
    const { game_id } = await ai.call("end_game");
    await page.locator(".after:not([inert])").waitFor();
    // Chromium may take a slow tap for a long press, so the test itself sends the tap's one click.
    await button(page, "Play again").dispatchEvent("click", { detail: 1 });
    await finger.cancel();
    await severalTicks(page);
    assert.equal((await ai.call("get_state")).game_id, game_id);

    await button(page, "Play again").tap();
    await shows(page, { status: "running" });
  }
});

test("a drag on a puzzle's board or keys scrolls, and answers nothing", async (t) => {
  const { url } = await startRelay(t);
  for (const start of ["#board", ".pad [title=Left]"]) {
    const page = await openPuzzle(t, url, PHONE);
    await severalTicks(page);
    await drag(page, await centreOf(page.locator("#board")), { x: 100 });
    await drag(page, await centreOf(page.locator(start)), { y: -150 });
    await hasScrolled(page);
    assert.equal(await page.locator(".question").count(), 1);
  }
});

test("a click or a tap on a ringed move answers with it, and nothing else on the board does", async (t) => {
  const { url } = await startRelay(t);
  const [{ x, y }] = puzzle("3").snake;
  const cases = [
    { device: {}, ring: { x: x - 1, y }, verdict: "Correct" },
    { device: TALL_PHONE, ring: { x: x + 1, y }, verdict: "A trap" },
  ];
  for (const { device, ring, verdict } of cases) {
    const page = await openPuzzle(t, url, device);
    const press = (point) =>
      device.hasTouch ? page.touchscreen.tap(point.x, point.y) : page.mouse.click(point.x, point.y);
    const head = await centreOfCell(page, { x, y });
    const target = await centreOfCell(page, ring);
    await press(head);
    await page.mouse.move(head.x, head.y);
    await page.mouse.down();
    await page.mouse.move(target.x, target.y);
    await page.mouse.up();
    await severalTicks(page);
    assert.equal(await page.locator(".question").count(), 1);

    await press(target);
    await page.getByRole("heading", { name: verdict }).waitFor();
  }
});

test("a drag up scrolls a result and a replay, and a swipe sideways still steps", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const { game_id } = await hitTheWall(ai);
  const result = await visit(t, url, PHONE);
  await shows(result, { phase: "over" });
  await drag(result, await centreOf(result.locator("#board")), { y: -150 });
  await hasScrolled(result);
  assert.equal((await ai.call("get_state")).game_id, game_id);

  const replay = await visit(t, `${url}?replay=${game_id}&turn=2`, PHONE);
  await shows(replay, { turn: 2 });
  await drag(replay, await centreOf(replay.locator("#board")), { x: 100 });
  await shows(replay, { turn: 3 });
  await replay.evaluate(() => scrollTo(0, 0));
  await drag(replay, await centreOf(replay.locator("#board")), { y: -150 });
  await hasScrolled(replay);
  assert.equal(await button(replay, "1×").getAttribute("aria-pressed"), "true");
  assert.equal((await board(replay)).turn, 3);
});
