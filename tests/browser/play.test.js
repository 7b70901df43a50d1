// A person plays.
import assert from "node:assert/strict";
import { test } from "node:test";

import { board, button, eventually, shows, showsState } from "../support/browser.js";
import { slowLink } from "../support/link.js";
import { httpClient } from "../support/mcp.js";
import { eatStepByStep, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

/**
 * Starts a game heading right, and presses `keys` as turn 2 is drawn. The page does the pressing,
 * since no test on a loaded machine could hit one tick. Returns the next two heads.
 */
function headsAfterKeysOnTurn2(page, keys) {
  return page.locator("#board").evaluate((canvas, keys) => {
    const press = (key) =>
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const heads = [];
    return new Promise((done) => {
      new MutationObserver(() => {
        const { turn, head } = canvas.dataset;
        if (turn === "2") keys.forEach(press);
        if (turn > 2 && heads.push({ head, confirmed: globalThis.confirmedTurn }) === 2)
          done([...heads]);
      }).observe(canvas, { attributeFilter: ["data-turn"] });
      press("ArrowRight");
    });
  }, keys);
}

/** Headless Chromium never hides a tab, so this does what hiding does: it also stops the frames. */
function setHidden(page, hidden) {
  return page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    if (hidden) {
      const request = requestAnimationFrame;
      globalThis.restoreFrames = () => (globalThis.requestAnimationFrame = request);
      globalThis.requestAnimationFrame = (frame) =>
        addEventListener("visibilitychange", () => request(frame), { once: true });
    } else {
      globalThis.restoreFrames();
    }
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, hidden);
}

test("keys eat and die, and get_state and a second page agree", async (t) => {
  const { url } = await startRelay(t);
  const player = await visit(t, url);
  const viewer = await visit(t, url);
  const ai = await httpClient(t, url);
  await player.getByLabel("Name").fill("Lin");
  await eatStepByStep(player, ai);
  await viewer.locator(".driver").getByText("Lin").waitFor();

  await button(player, "Fast").click();
  const end = await ai.call("wait_for");
  assert.equal(end.end_reason, "wall");
  for (const page of [player, viewer]) {
    await showsState(page, end);
    await page.locator(".overlay").getByText("Hit the wall").waitFor();
  }
  await player.reload();
  assert.equal(await player.locator(".best dd").innerText(), `${end.score}`);
  assert.equal(await viewer.locator(".best dd").innerText(), "0");
  await viewer.getByRole("link", { name: "Rankings" }).click();
  await viewer
    .locator(".ranking", { hasText: "People" })
    .getByRole("link", { name: "Lin Step by step" })
    .click();
  await shows(viewer, { phase: "replay", status: "running" });
});

test("a name that is typed after a game and a reload is ranked, and the autopilot's row says whom it played for", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { player: "Ada", room: "other" });
  await ai.call("auto_path_find", { room: "other", stop_at_score: 10, tick_ms: 0 });
  await eatStepByStep(page, ai);
  await ai.call("end_game");
  await page.reload();
  await page.getByLabel("Name").fill("Bob");
  await page.keyboard.press("Tab");
  await eventually(async () =>
    assert.equal((await (await fetch(`${url}api/leaderboard`)).json()).people[0].player, "Bob"),
  );
  await page.getByRole("link", { name: "Rankings" }).click();
  await page
    .locator(".ranking", { hasText: "Autopilot" })
    .getByRole("link", { name: "Ada" })
    .waitFor();
});

test("with 200 ms of delay each way, a key turns the snake on the next tick", async (t) => {
  const relay = await startRelay(t);
  const noteConfirmations = () => {
    globalThis.confirmedTurn = 0;
    globalThis.WebSocket = class extends WebSocket {
      onmessage = this.addEventListener("message", ({ data }) => {
        const { type, turn } = JSON.parse(data);
        if (type.startsWith("step")) globalThis.confirmedTurn = turn;
      });
    };
  };
  const link = await slowLink(t, relay.port, 200);
  const page = await visit(t, link.url, {
    prepare: (page) => page.addInitScript(noteConfirmations),
  });
  const [next] = await headsAfterKeysOnTurn2(page, ["ArrowUp"]);
  assert.equal(next.head, "7,4");
  assert.ok(next.confirmed < 3, "the turn was drawn before the relay confirmed it");
  const end = await (await httpClient(t, relay.url)).call("wait_for");
  assert.deepEqual(end.snake[0], { x: 7, y: 0 });
  await showsState(page, end);
});

test("Up then Left within one tick are two turns on two ticks", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  const heads = await headsAfterKeysOnTurn2(page, ["ArrowUp", "ArrowLeft"]);
  assert.deepEqual(
    heads.map(({ head }) => head),
    ["7,4", "6,4"],
  );
});

test("game keys never scroll, and text fields and shortcuts never steer", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, { viewport: { width: 500, height: 600 } });
  await button(page, "Step").click();
  await page.getByLabel("Name").pressSequentially("was d");
  await page.keyboard.press("ArrowDown");
  await page.locator("#board").focus();
  for (const shortcut of ["Control+a", "Meta+d", "Alt+s"]) await page.keyboard.press(shortcut);
  await severalTicks(page);
  assert.equal((await board(page)).status, "ready");
  assert.equal(await page.getByLabel("Name").inputValue(), "was d");

  await page.keyboard.press("ArrowDown");
  await shows(page, { head: "5,6" });
  await page.evaluate(() => scrollTo(0, 0));
  await page.keyboard.press("ArrowDown");
  await shows(page, { head: "5,7" });
  await page.keyboard.press("Space");
  await shows(page, { phase: "paused" });
  await severalTicks(page);
  assert.equal(await page.evaluate(() => scrollY), 0);

  // The key where A is on a US keyboard, as a Russian one reports it.
  await page.locator("#board").dispatchEvent("keydown", { key: "ф", code: "KeyA" });
  await shows(page, { head: "4,7" });
});

test("the keyboard alone sets the board, plays and switches the autopilot", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  const activate = async (control) => {
    await eventually(async () => {
      await page.keyboard.press("Tab");
      assert.ok(await control.evaluate((node) => node === document.activeElement));
    });
    await page.keyboard.press("Space");
  };
  const autopilot = page.getByRole("switch", { name: "Autopilot" });
  await activate(button(page, "40"));
  await activate(autopilot);
  const state = await ai.call("wait_for", { turn: 1 });
  assert.deepEqual([state.width, state.autopilot], [40, "on"]);
  await page.getByRole("switch", { name: "Autopilot", checked: true }).waitFor();
  await page.keyboard.press("Space");
  await shows(page, { phase: "paused" });
  assert.match(
    await page.getByRole("status").filter({ hasText: "Score" }).textContent(),
    /^Paused/,
  );
});

test("a hidden tab pauses its game, and a hidden viewer is current on return", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  for (const name of ["40", "Slow", "Play"]) await button(page, name).click();
  await ai.call("wait_for", { turn: 1 });
  await setHidden(page, true);
  const { turn } = await shows(page, { phase: "paused" });
  await setHidden(page, false);
  await severalTicks(page);
  assert.equal((await ai.call("wait_for", { turn })).turn, turn);

  await setHidden(page, true);
  await ai.call("auto_path_find", { stop_at_score: 200, tick_ms: 0 });
  await showsState(page, await ai.call("wait_for"));
});

test("after a click, or Enter in a field, keys go to the game", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await button(page, "Step").click();
  await page.keyboard.press("Space");
  await shows(page, { phase: "playing" });
  await page.getByLabel("Name").fill("Lin");
  await shows(page, { phase: "paused" });
  for (const key of ["Enter", "ArrowDown"]) await page.keyboard.press(key);
  await shows(page, { phase: "playing", head: "5,6" });

  await page.getByRole("switch", { name: "Autopilot" }).click();
  await ai.call("wait_for", { turn: 2 });
  await page.keyboard.press("Space");
  await page.getByText("The autopilot is waiting").first().waitFor();
  const { turn } = await ai.call("get_state");
  await page.reload();
  await severalTicks(page);
  await shows(page, { phase: "paused", turn });
  await button(page, "Resume").click();
  assert.equal((await ai.call("wait_for", { turn: turn + 2 })).autopilot, "on");
});

test("a double click does what one does, on a slow link too", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, (await slowLink(t, relay.port, 200)).url);
  const ai = await httpClient(t, relay.url);
  const doubleClick = (name) => button(page, name).dblclick({ delay: 60 });
  await button(page, "Step").click();
  await doubleClick("New game");
  await shows(page, { status: "running" });
  await severalTicks(page);
  await shows(page, { phase: "playing" });

  await ai.call("move_step", { direction: "down" });
  await button(page, "Rewind").click();
  await doubleClick("Back to live");
  await severalTicks(page);
  await shows(page, { phase: "watching" });

  await ai.call("end_game");
  for (const name of ["Arena", "4"]) await button(page, name).click();
  for (const [name, seat] of [
    ["Open a match", "Open seat"],
    ["Take a seat", "You"],
    ["Guest", "Kept"],
    ["greedy", "greedy"],
  ]) {
    await doubleClick(name);
    await page.locator(".seats").getByText(seat).first().waitFor();
  }
  await severalTicks(page);
  assert.deepEqual(await page.locator(".seats .hint").allInnerTexts(), [
    "Person",
    "Kept for a guest",
    "Bot",
    "Open seat",
  ]);
});

test("an empty room shows the board that is chosen", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  // The snake starts on row 5, which is just below the middle of a 10×10 board.
  const hasSnakeInTheMiddle = () =>
    page.locator("#board").evaluate((canvas) => {
      const [red, green] = canvas
        .getContext("2d")
        .getImageData(canvas.width * 0.45, canvas.height * 0.55, 1, 1).data;
      return green - red > 60;
    });
  await severalTicks(page);
  assert.equal(await hasSnakeInTheMiddle(), false);
  await button(page, "10").click();
  await eventually(async () => assert.ok(await hasSnakeInTheMiddle()));
});

for (const [how, resume] of Object.entries({
  Space: " ",
  "an arrow that reverses": "ArrowDown",
  "the Resume button": null,
})) {
  test(`resuming by ${how} while facing a wall leaves a moment to steer`, async (t) => {
    const { url } = await startRelay(t);
    const page = await visit(t, url);
    await button(page, "Step").click();
    for (let step = 1; step <= 5; step++) {
      await page.keyboard.press("ArrowUp");
      await shows(page, { turn: step });
    }
    for (const name of ["Pause", "Slow"]) await button(page, name).click();
    await shows(page, { phase: "paused", head: "5,0" });
    // The page presses both keys itself, since a loaded machine could let the moment slip by.
    await button(page, "Resume").evaluate(async (resumeButton, resume) => {
      const press = (key) =>
        document
          .querySelector("#board")
          .dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      if (resume) press(resume);
      else resumeButton.click();
      await new Promise((done) => setTimeout(done, 300));
      press("ArrowLeft");
    }, resume);
    const end = await (await httpClient(t, url)).call("wait_for");
    assert.deepEqual(end.snake[0], { x: 0, y: 0 });
  });
}
