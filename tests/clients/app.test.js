// The board inside the chat, as an MCP Apps host shows it.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { eventually, launchChromium } from "../support/browser.js";
import { greedyMove } from "../support/mcp.js";
import { startRelay } from "../support/relay.js";
import { showApp } from "./chat.js";
import { WITH_APPS, connect, followTraffic } from "./connect.js";

const MARKUP = "<img src=x onerror=alert(1)>";

const browser = await launchChromium();
after(() => browser.close());

/** Connects the model's client. Over stdio, its process forwards every call to the relay. */
async function session(t, route = "v1 stdio") {
  const relay = await startRelay(t);
  return Object.assign(await connect(t, route, relay, { capabilities: WITH_APPS }), { relay });
}

/** Asserts that the view has stopped polling: it makes no call while two other polls time out. */
async function staysQuiet({ call }, { boardCalls }) {
  const idle = async () => {
    const { turn } = await call("app_board", { room: "idle" });
    await call("app_board", { room: "idle", after_turn: turn });
  };
  await eventually(async () => {
    const before = boardCalls.length;
    await idle();
    await idle();
    assert.equal(boardCalls.length, before);
  });
}

for (const route of ["v1 stdio", "v1 http", "v2 http"]) {
  test(`${route}: follows the autopilot to 100, unseen by the traffic panel`, async (t) => {
    const model = await session(t, route);
    const traffic = await followTraffic(t, model.relay);
    const app = await showApp(t, browser, model, "auto_path_find", {
      stop_at_score: 100,
      tick_ms: 60_000,
    });
    await app.says("#driver", "The autopilot is driving");
    await app.says("#target", " / 100");
    await model.call("auto_path_find", { tick_ms: 10 });
    await app.shows(await model.call("wait_for"));
    await app.says("#banner", "100 pointsReached the target score");
    assert.ok(await app.view.locator("#stop").isHidden());
    await eventually(() =>
      assert.deepEqual(
        traffic().map(({ tool }) => tool),
        ["auto_path_find", "auto_path_find", "wait_for"],
      ),
    );
  });
}

test("buttons and keys steer, switch the autopilot and stop, and the model is told", async (t) => {
  const model = await session(t);
  const app = await showApp(t, browser, model, "start_game", {
    room: "客厅",
    width: 40,
    height: 30,
    seed: 7,
  });
  const state = () => model.call("get_state", { room: "客厅" });
  await app.shows(await model.call("move_step", { room: "客厅", direction: "down", note: MARKUP }));
  await app.says("#note", MARKUP);
  await app.says("#driver", "test client is driving");

  await app.press("Up");
  await app.says("#notice", "The snake cannot reverse.");
  await app.press("Left");
  await app.page.keyboard.press("ArrowDown");
  await app.page.keyboard.press("d");
  await app.says("#turn", "4");
  await app.says("#note", `3 turns ago · ${MARKUP}`);
  await app.says("#notice", "");
  const steered = await state();
  assert.deepEqual(
    [steered.snake[0], steered.driver],
    [
      { x: 5, y: 7 },
      { kind: "person", name: "Player" },
    ],
  );
  await app.shows(steered);
  await eventually(async () =>
    assert.match(await app.page.evaluate(() => window.heard.context.at(-1)), /"right".*turn 4/),
  );

  await app.view.getByRole("switch", { checked: false }).click();
  await model.call("wait_for", { room: "客厅", turn: 8 });
  await app.view.getByRole("switch", { checked: true }).click();
  await app.says("#driver", "Waiting for a move");
  await app.press("Stop");
  await app.says("#banner", "Game overStopped before the end");
  await app.shows(await state());

  await app.press("Open in the browser");
  await eventually(async () =>
    assert.deepEqual(await app.page.evaluate(() => window.heard.links), [steered.watch_url]),
  );
});

test("presses rank neither as the model's play nor among people", async (t) => {
  const { call, read } = await session(t);
  const byPerson = (direction) => call("app_board", { press: direction });
  const byModel = (direction) => call("move_step", { direction });
  const play = async (firstStep, laterSteps) => {
    await call("start_game", { player: "the model" });
    await firstStep("down");
    while ((await laterSteps(greedyMove(await call("get_state")))).score === 0);
    return (await call("app_board", { press: "stop" })).game_id;
  };
  await play(byPerson, byPerson);
  await play(byPerson, byModel);
  const modelsGame = await play(byModel, byModel);
  const { people, clients } = await read("snake://leaderboard");
  const rows = (ranking) => ranking.map(({ game_id, player }) => [game_id, player]);
  assert.deepEqual([rows(people), rows(clients)], [[], [[modelsGame, "the model"]]]);
});

test("an earlier board keeps its own game, and cannot steer a later one", async (t) => {
  const model = await session(t);
  const app = await showApp(t, browser, model, "start_game");
  const last = await model.call("move_step", { direction: "down" });
  await app.shows(last);
  await model.call("start_game");
  await app.shows({ ...last, status: "over" });
  await staysQuiet(model, app);

  const { structuredContent: frame } = await model.attempt("app_board", {
    game_id: last.game_id,
    press: "autopilot_on",
  });
  assert.deepEqual([frame.error.code, frame.game_id, frame.turn], ["game_over", last.game_id, 1]);
  const { turn, autopilot } = await model.call("get_state");
  assert.deepEqual([turn, autopilot], [0, "off"]);
});

test("the board stops polling while it is out of view, and after its teardown", async (t) => {
  const model = await session(t);
  const app = await showApp(t, browser, model, "start_game");
  const scrollAway = (distance) =>
    app.page.evaluate((it) => (document.body.style.paddingTop = it), distance);
  await app.shows(app.state);
  await scrollAway("3000px");
  await staysQuiet(model, app);
  const moved = await model.call("move_step", { direction: "down" });
  await scrollAway("0");
  await app.shows(moved);
  await app.page.evaluate(() => window.bridge.teardownResource({}));
  await staysQuiet(model, app);
});

test("the board says when the relay is gone, and catches up when it is back", async (t) => {
  const model = await session(t, "v2 http");
  const app = await showApp(t, browser, model, "start_game");
  await app.shows(app.state);
  await model.relay.kill();
  await app.says("#notice", "The relay cannot be reached.");
  await startRelay(t, { port: model.relay.port, dataDir: model.relay.dataDir });
  await app.shows(await model.call("move_step", { direction: "down" }));
  await app.says("#notice", "");
});

test("a refused call shows its reason", async (t) => {
  for (const isTextOnly of [false, true]) {
    const app = await showApp(
      t,
      browser,
      await session(t),
      "start_game",
      { room: "no/room" },
      { isTextOnly },
    );
    await app.says("#notice", app.state.error.message);
    await app.says("#banner", "No game yet");
    assert.deepEqual(app.boardCalls, []);
  }
});

test("the board finds and plays its game in a host that passes on only text", async (t) => {
  const model = await session(t);
  await model.call("start_game", { room: "客厅", player: "Room main, game_id x" });
  const app = await showApp(
    t,
    browser,
    model,
    "start_game",
    { room: "客厅", view: "brief" },
    { isTextOnly: true },
  );
  await app.shows(app.state);
  assert.deepEqual(app.boardCalls[0], { room: "客厅", game_id: app.state.game_id });
  await app.press("Left");
  await app.says("#notice", "The snake cannot reverse.");
  await app.press("Down");
  await app.says("#turn", "1");

  const lobby = await showApp(t, browser, model, "start_match", {}, { isTextOnly: true });
  await lobby.says("#banner", "Waiting for players");
});

test("a match is shown with no buttons, and names stay text", async (t) => {
  const model = await session(t);
  const app = await showApp(t, browser, model, "start_match", { bots: ["strong"], seed: 1 });
  await app.says("#banner", "Waiting for players");
  const { seat } = await model.call("join_match", { room: app.state.room, player: MARKUP });
  await eventually(async () => {
    assert.deepEqual((await app.view.locator("#seats b").allTextContents()).sort(), [
      MARKUP,
      "strong",
    ]);
    assert.deepEqual((await app.view.locator("#board text").allTextContents()).sort(), [
      MARKUP.slice(0, 12),
      "strong",
    ]);
  });
  assert.equal(await app.view.locator("img").count(), 0);
  assert.ok(await app.view.locator("#controls").isHidden());

  let state = await model.call("get_state", { seat });
  while (state.status !== "over")
    state = await model.call("move_step", { seat, direction: state.direction });
  await app.says("#headline", `${state.winner} wins`);
});

test("a guest, who has only a seat's key, cannot press its buttons", async (t) => {
  const relay = await startRelay(t, { args: ["--token", "a-token-for-this-test"] });
  const as = (key) => connect(t, "v2 http", relay, { headers: { authorization: `Bearer ${key}` } });
  const owner = await as("a-token-for-this-test");
  const { seat } = await owner.call("join_match", {
    room: (await owner.call("start_match")).room,
    player: "guest",
  });
  const { structuredContent } = await (await as(seat)).attempt("app_board", { press: "down" });
  assert.equal(structuredContent.error.code, "unauthorized");
  assert.equal((await owner.call("get_state")).status, "ready");
});

test("the board follows the host's language and theme, and fits a narrow chat", async (t) => {
  const app = await showApp(
    t,
    browser,
    await session(t),
    "start_game",
    {},
    { locale: "zh-CN", theme: "dark", width: 320 },
  );
  const brightness = () =>
    app.view
      .locator("body")
      .evaluate((body) => Number(getComputedStyle(body).backgroundColor.match(/\d+/)[0]));
  await app.press("左");
  await app.says("#notice", "蛇不能掉头。");
  assert.ok((await brightness()) < 64);
  await eventually(async () => {
    const overflow = await app.view
      .locator("html")
      .evaluate((it) => [it.scrollWidth - innerWidth, it.scrollHeight - innerHeight]);
    assert.deepEqual(overflow, [0, 0]);
  });

  await app.page.evaluate(() => window.bridge.setHostContext({ locale: "en-GB", theme: "light" }));
  await app.says("#stop", "Stop");
  assert.ok((await brightness()) > 192);
});

test("an application's colour is used, unless the browser cannot read it", async (t) => {
  const variables = {
    "--color-background-primary": "future-colour(red, blue)",
    "--color-text-primary": "rgb(1, 2, 3)",
  };
  const app = await showApp(
    t,
    browser,
    await session(t),
    "start_game",
    {},
    { theme: "dark", styles: { variables } },
  );
  const colours = (body) => [getComputedStyle(body).backgroundColor, getComputedStyle(body).color];
  assert.deepEqual(await app.view.locator("body").evaluate(colours), [
    "rgb(19, 29, 27)",
    "rgb(1, 2, 3)",
  ]);
});
