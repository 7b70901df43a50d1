// A phone, either way up.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, eventually, shows } from "../support/browser.js";
import { hitTheWall } from "../support/games.js";
import { httpClient } from "../support/mcp.js";
import { PHONE, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { areInView } from "../support/touch.js";

const PHONES = {
  upright: PHONE,
  "on its side": { ...PHONE, viewport: { width: 640, height: 360 } },
};

test("on a phone the board is sharp and whole, and swipes steer without scrolling", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, PHONE);
  const box = await eventually(async () => {
    const box = await page.locator("#board").boundingBox();
    assert.equal(await page.locator("#board").evaluate((canvas) => canvas.width), box.width * 3);
    return box;
  });
  assert.ok(
    box.width > 320 && box.x + box.width <= 360 && box.y + box.height <= 640,
    JSON.stringify(box),
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await button(page, "Step").tap();
  await page.evaluate(() => scrollTo(0, 40));
  const touch = await page.context().newCDPSession(page);
  for (const [type, y] of [
    ["touchStart", 10],
    ["touchMove", 50],
    ["touchMove", 120],
    ["touchEnd"],
  ]) {
    await touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: y ? [{ x: 180, y: box.y + y }] : [],
    });
  }
  await shows(page, { head: "5,6" });
  assert.equal(await page.evaluate(() => scrollY), 40);
  await button(page, "Left").tap();
  await shows(page, { head: "4,6" });
  await button(page, "Down").press("Enter");
  await shows(page, { head: "4,7" });

  await page.setViewportSize({ width: 740, height: 360 });
  await eventually(async () => {
    await page.evaluate(() => scrollTo(0, 0));
    const { y, width, height } = await page.locator("#board").boundingBox();
    assert.ok(height > 280 && y + height <= 360, `${y} + ${height}`);
    assert.equal(await page.locator("#board").evaluate((canvas) => canvas.width), width * 3);
  });
});

test("at any width the header has at most two rows, and a menu or the room's name", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  for (let width = 320; width <= 1000; width += 5) {
    await page.setViewportSize({ width, height: 800 });
    await eventually(async () => {
      const header = await page.locator("header").boundingBox();
      const [control] = await page.locator(".room input, button.menu").all();
      const room = await control.evaluate((node) => node.matches(".menu") || node.offsetWidth);
      const fits = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
      assert.ok(fits && header.height < 100, JSON.stringify({ width, header }));
      assert.ok(room === true || room >= 48, JSON.stringify({ width, room }));
    });
  }
});

test("the second tap of a pair does not press the arrow key that has come under it", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url, PHONE);
  const ai = await httpClient(t, url);
  for (const name of ["Step", "New game", "Down"]) await button(page, name).tap();
  await ai.call("wait_for", { turn: 1 });
  await ai.call("end_game");
  // The page makes the second tap itself, since a loaded machine could not be quick enough.
  await page.evaluate(() => {
    addEventListener(
      "click",
      ({ clientX, clientY, timeStamp }) => {
        new MutationObserver(() => {
          const press = new PointerEvent("pointerdown", { clientX, clientY, bubbles: true });
          Object.defineProperty(press, "timeStamp", { value: timeStamp + 150 });
          document.querySelector(".pad [title=Down]").dispatchEvent(press);
        }).observe(document.querySelector("#board"), { attributeFilter: ["data-status"] });
      },
      { once: true },
    );
  });
  await button(page, "Play again").tap();
  await shows(page, { status: "running" });
  await severalTicks(page);
  await shows(page, { turn: 0 });
  await button(page, "Down").tap();
  await shows(page, { turn: 1 });
});

for (const [posture, phone] of Object.entries(PHONES)) {
  test(`${posture}, what play needs is in view whenever the snake moves`, async (t) => {
    const { url } = await startRelay(t);
    const page = await visit(t, url, phone);
    const ai = await httpClient(t, url);
    const [board, driver, keys] = ["#board", ".driver", ".pad"].map((selector) =>
      page.locator(selector),
    );
    for (const name of ["Step", "New game"]) await button(page, name).tap();
    await areInView(page, board, driver, keys, button(page, "Pause"));

    await button(page, "Pause").tap();
    await page.evaluate(() => scrollTo(0, 330));
    await page.keyboard.press("Space");
    await areInView(page, board, keys);

    await ai.call("move_step", {
      direction: "down",
      note: "The food is below, and nothing is in the way. ".repeat(4),
    });
    await areInView(page, board, driver, page.locator(".reasoning"));

    await ai.call("end_game");
    for (const name of ["Arena", "Open a match", "Take a seat", "greedy"])
      await button(page, name).tap();
    await shows(page, { status: "running" });
    await areInView(page, board, keys);
    await shows(page, { status: "over" });
    await areInView(page, board, button(page, "Rematch"));
  });

  test(`${posture}, Rewind and the way back from it bring the board into view`, async (t) => {
    const { url } = await startRelay(t);
    const ai = await httpClient(t, url);
    await ai.call("move_step", { direction: "down" });
    const page = await visit(t, url, phone);
    for (const leave of [() => button(page, "Back to live").tap(), () => page.goBack()]) {
      await button(page, "Rewind").tap();
      await areInView(page, page.locator("#board"), button(page, "Next turn"));
      await leave();
      await shows(page, { phase: "watching" });
      await severalTicks(page);
      await areInView(page, page.locator("#board"));
    }
  });

  test(`${posture}, an AI's note in a match does not move the keys`, async (t) => {
    const { url } = await startRelay(t);
    const ai = await httpClient(t, url);
    const page = await visit(t, url, phone);
    for (const name of ["Arena", "Open a match", "Take a seat"]) await button(page, name).tap();
    await page.locator(".seats").getByText("You").waitFor();
    const { seat, direction } = await ai.call("join_match", { room: "main", player: "Ada" });
    const { head } = await shows(page, { phase: "your-move" });
    await areInView(page, button(page, "Down"));
    const place = await button(page, "Down").boundingBox();

    await button(page, ["1,1", "1,9"].includes(head) ? "Right" : "Left").tap();
    await ai.call("move_step", {
      seat,
      direction,
      note: "I go for the food, and keep clear of the other head. ".repeat(6),
    });
    await page.locator(".stage .note").waitFor();
    await areInView(page, page.locator("#board"), page.locator(".stage .note"));
    assert.deepEqual(await button(page, "Down").boundingBox(), place);

    await button(page, "End match").tap();
    await areInView(page, page.locator("#board"));
  });

  test(`${posture}, the list of replays tells a running game from a finished one`, async (t) => {
    const { url } = await startRelay(t);
    const ai = await httpClient(t, url);
    await hitTheWall(ai);
    await ai.call("move_step", { room: "den", direction: "down" });
    const page = await visit(t, `${url}?view=games`, phone);
    await areInView(page, page.locator("a.row", { hasText: "den" }).getByText("In progress"));
    assert.equal(await page.getByText("In progress").count(), 1);
  });

  test(`${posture}, the figures of the longest game stay apart`, async (t) => {
    const { url } = await startRelay(t);
    const page = await visit(t, url, phone);
    // These are the figures of a 40×40 win, which would take minutes to play.
    const edges = await page.locator(".scores > div").evaluateAll((figures) => {
      ["15970", "1600", "640000", "15970"].forEach(
        (value, i) => (figures[i].lastChild.textContent = value),
      );
      return figures.flatMap((it) => [
        it.getBoundingClientRect().left,
        it.getBoundingClientRect().left + it.scrollWidth,
      ]);
    });
    edges.push(phone.viewport.width);
    assert.deepEqual(
      edges,
      edges.toSorted((a, b) => a - b),
    );
  });
}

test("the banner of a waiting game never covers the snake's head", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url, PHONE);
  await button(page, "Step").tap();
  const banner = page.locator(".banner > div");
  for (let row = 6; row <= 19; row++) {
    await button(page, "Down").tap();
    await shows(page, { head: `5,${row}` });
  }
  await page.reload();
  await shows(page, { head: "5,19" });
  await areInView(page, banner);
  const board = await page.locator("#board").boundingBox();
  const { y, height } = await banner.boundingBox();
  assert.ok(y + height < board.y + board.height / 2);
});

test("under a match's board every snake is named, however many have notes", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("start_match", { room: "main", seats: 4, bots: ["careful"] });
  const seats = [];
  for (const player of ["Ada", "Bo", "Cy"])
    seats.push((await ai.call("join_match", { room: "main", player })).seat);
  const note = "I go for the food, and keep clear of the other head. ".repeat(3);
  await Promise.all(seats.map((seat) => ai.call("move_step", { seat, direction: "up", note })));
  const page = await visit(t, url, PHONE);
  await shows(page, { turn: 1 });
  await eventually(async () => {
    assert.equal(await page.locator(".rivals li").count(), 4);
    assert.equal(await page.locator(".rivals .note").count(), 2);
    assert.equal(
      await page.locator(".rivals").evaluate((it) => it.scrollHeight - it.clientHeight),
      0,
    );
  });
});
