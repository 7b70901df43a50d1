// A person plays.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";

import { board, button, eventually, shows, showsState } from "../support/browser.js";
import { greedyMove, httpClient } from "../support/mcp.js";
import { arrow, PHONE, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

/** A proxy that holds every byte for `ms`, each way. `silence` stops its open connections dead. */
async function slowLink(t, port, ms) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    sockets.push(near, far);
    for (const [from, to] of [[near, far], [far, near]]) {
      from.on("data", (bytes) => setTimeout(() => to.write(bytes), ms));
      from.on("close", () => setTimeout(() => to.destroy(), ms)).on("error", () => {});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, silence: () => sockets.forEach((socket) => socket.pause()) };
}

/**
 * Starts a game heading right, and presses `keys` as turn 2 is drawn. The page does the pressing,
 * since no test on a loaded machine could hit one tick. Returns the next two heads.
 */
function headsAfterKeysOnTurn2(page, keys) {
  return page.locator("#board").evaluate((canvas, keys) => {
    const press = (key) => canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const heads = [];
    return new Promise((done) => {
      new MutationObserver(() => {
        const { turn, head } = canvas.dataset;
        if (turn === "2") keys.forEach(press);
        if (turn > 2 && heads.push({ head, confirmed: globalThis.confirmedTurn }) === 2) done([...heads]);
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
      globalThis.requestAnimationFrame = (frame) => addEventListener("visibilitychange", () => request(frame), { once: true });
    } else {
      globalThis.restoreFrames();
    }
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, hidden);
}

/** Starts a game at the speed Step, and steers to the first food by keys. */
async function eatStepByStep(page, ai) {
  await button(page, "Step").click();
  await page.keyboard.press("ArrowRight");
  let state = await ai.call("wait_for", { turn: 1 });
  while (state.score === 0) {
    await page.keyboard.press(arrow(greedyMove(state)));
    state = await ai.call("wait_for", { turn: state.turn + 1 });
  }
}

test("keys eat and die, and get_state and a second page agree", async (t) => {
  const { url } = await startRelay(t);
  const [player, viewer, ai] = [await visit(t, url), await visit(t, url), await httpClient(t, url)];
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
  await viewer.locator(".ranking", { hasText: "People" }).getByRole("link", { name: "Lin Step by step" }).click();
  await shows(viewer, { phase: "replay", status: "running" });
});

test("a name that is typed after a game and a reload is ranked, and the autopilot's row says whom it played for", async (t) => {
  const { url } = await startRelay(t);
  const [page, ai] = [await visit(t, url), await httpClient(t, url)];
  await ai.call("start_game", { player: "Ada", room: "other" });
  await ai.call("auto_path_find", { room: "other", stop_at_score: 10, tick_ms: 0 });
  await eatStepByStep(page, ai);
  await ai.call("end_game");
  await page.reload();
  await page.getByLabel("Name").fill("Bob");
  await page.keyboard.press("Tab");
  await eventually(async () => assert.equal((await (await fetch(`${url}api/leaderboard`)).json()).people[0].player, "Bob"));
  await page.getByRole("link", { name: "Rankings" }).click();
  await page.locator(".ranking", { hasText: "Autopilot" }).getByRole("link", { name: "Ada" }).waitFor();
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
  const page = await visit(t, link.url, { prepare: (page) => page.addInitScript(noteConfirmations) });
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
  assert.deepEqual(heads.map(({ head }) => head), ["7,4", "6,4"]);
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

  await page.evaluate(() => scrollTo(0, 0));
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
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
  const [page, ai] = [await visit(t, url), await httpClient(t, url)];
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
  assert.match(await page.getByRole("status").filter({ hasText: "Score" }).textContent(), /^Paused/);
});

test("on a phone the board is sharp and whole, and swipes steer without scrolling", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, PHONE);
  const box = await eventually(async () => {
    const box = await page.locator("#board").boundingBox();
    assert.equal(await page.locator("#board").evaluate((canvas) => canvas.width), box.width * 3);
    return box;
  });
  assert.ok(box.width > 320 && box.x + box.width <= 360 && box.y + box.height <= 640, JSON.stringify(box));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await button(page, "Step").tap();
  await page.evaluate(() => scrollTo(0, 40));
  const touch = await page.context().newCDPSession(page);
  for (const [type, y] of [["touchStart", 10], ["touchMove", 50], ["touchMove", 120], ["touchEnd"]]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 180, y: box.y + y }] : [] });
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

test("a hidden tab pauses its game, and a hidden viewer is current on return", async (t) => {
  const { url } = await startRelay(t);
  const [page, ai] = [await visit(t, url), await httpClient(t, url)];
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

test("when the relay restarts, the page says so and returns to the true state", async (t) => {
  const relay = await startRelay(t);
  const [page, ai] = [await visit(t, relay.url), await httpClient(t, relay.url)];
  await showsState(page, await ai.call("move_step", { direction: "down" }));
  await relay.kill();
  await page.locator("#connection").getByText("Disconnected").waitFor();
  await startRelay(t, relay);
  await showsState(page, await ai.call("move_step", { direction: "left" }));
  await page.locator("#connection[data-state=online]").waitFor();
});

test("a connection that dies without closing is replaced", async (t) => {
  const link = await slowLink(t, (await startRelay(t)).port, 0);
  const page = await visit(t, link.url);
  for (const name of ["Step", "Play"]) await button(page, name).click();
  await shows(page, { status: "running" });
  link.silence();
  const redialled = page.waitForEvent("websocket");
  await page.keyboard.press("ArrowDown");
  await shows(page, { turn: 1 });
  await redialled;
  await page.locator("#connection[data-state=online]").waitFor();
  await shows(page, { turn: 0 });
});

test("with no relay a local game is played, and finished before the page rejoins", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  await button(page, "Step").click();
  await relay.kill();
  await button(page, "Play offline").click();
  await page.keyboard.press("ArrowUp");
  await shows(page, { status: "running", head: "5,4" });

  await startRelay(t, relay);
  await page.locator("#connection[data-state=online]").waitFor();
  await page.getByText("Local game, unranked").waitFor();
  await button(page, "Fast").click();
  await page.waitForSelector("#board[data-status=over][data-head='5,0']");
  await shows(page, { status: "ready", turn: 0 });
  assert.deepEqual((await (await fetch(`${relay.url}api/games`)).json()).games, []);
});

test("language and theme follow the browser until they are chosen", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, { locale: "zh-CN", colorScheme: "dark" });
  const look = () =>
    page.evaluate(() => {
      const red = Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
      return [document.documentElement.lang, red < 128 ? "dark" : "light"];
    });
  await button(page, "开始游戏").waitFor();
  assert.deepEqual(await look(), ["zh-CN", "dark"]);
  await button(page, "EN").click();
  await button(page, "Light theme").click();
  await page.reload();
  await button(page, "Play").waitFor();
  assert.deepEqual(await look(), ["en", "light"]);
});

test("Traditional Chinese is chosen for Taiwan and Hong Kong, and any language by its button", async (t) => {
  const { url } = await startRelay(t);
  for (const locale of ["zh-TW", "zh-HK"]) {
    const page = await visit(t, url, { ...PHONE, locale });
    await button(page, "開始遊戲").waitFor();
    assert.deepEqual([await page.title(), await page.locator("html").getAttribute("lang")], ["貪食蛇 MCP", "zh-TW"]);
  }
  const page = await visit(t, url);
  await button(page, "繁體").click();
  await page.reload();
  await button(page, "開始遊戲").waitFor();
  await button(page, "简体").click();
  await button(page, "开始游戏").waitFor();
});

test("the food pulses, unless motion is reduced", async (t) => {
  const { url } = await startRelay(t);
  await (await httpClient(t, url)).call("start_game");
  const page = await visit(t, url);
  const picture = () => page.locator("#board").evaluate((canvas) => canvas.toDataURL());
  await severalTicks(page);
  const still = await picture();
  await severalTicks(page);
  assert.equal(await picture(), still);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await eventually(async () => assert.notEqual(await picture(), still));
});
