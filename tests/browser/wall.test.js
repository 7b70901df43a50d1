// The wall, TV and embeds, and the offer of a room of one's own.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, copied, eventually, shows } from "../support/browser.js";
import { CLEAR_PATH_SEED } from "../support/games.js";
import { httpClient, sseClient } from "../support/mcp.js";
import { newTab, PHONE, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { serveSite } from "../support/site.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const TOKEN = "correct-horse-battery-staple";
const DARK_PAGE = "rgb(11, 18, 17)";
const LIGHT_PAGE = "rgb(241, 245, 242)";

const tile = (page, room) => page.locator(`[data-room="${room}"]`);
const overflow = (page) =>
  page
    .locator("html")
    .evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);

const look = (page) =>
  page.evaluate(() => ({
    lang: document.documentElement.lang,
    background: getComputedStyle(document.body).backgroundColor,
  }));

async function startGames(ai, count) {
  for (let room = 0; room < count; room++) await ai.call("start_game", { room: `r${room}` });
}

/** Waits until the wall has `count` tiles, which are all in view, do not overlap, and cover much of the screen. */
function fillsScreen(wall, count) {
  return eventually(async () => {
    const { width, height } = wall.viewportSize();
    const tiles = await wall
      .locator("a[data-room]")
      .evaluateAll((links) => links.map((link) => link.getBoundingClientRect().toJSON()));
    assert.equal(tiles.length, count);
    const overlap = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    for (const box of tiles) {
      assert.ok(
        box.left >= 0 && box.right <= width && box.top >= 0 && box.bottom <= height,
        `a tile is outside ${width}×${height}`,
      );
      assert.ok(!tiles.some((other) => overlap(box, other)), "two tiles overlap");
    }
    // A few square boards cannot cover as much of an oblong screen as many can.
    const covered = tiles.reduce((sum, box) => sum + box.width * box.height, 0) / (width * height);
    assert.ok(
      covered > (count < 9 ? 0.35 : 0.55),
      `${count} tiles cover ${covered} of ${width}×${height}`,
    );
  });
}

/** The number of a canvas's pixels that are plainly green. */
function greenPixels(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && data[at + 1] > red + 60).length;
}

test("an empty wall offers a game, and then shows it with its words, its result and a way in", async (t) => {
  const { url } = await startRelay(t);
  const wall = await visit(t, `${url}?view=live`);
  assert.match(
    await wall.getByRole("link", { name: "Start a game" }).getAttribute("href"),
    /^\.\/\?room=room-\d{6}$/,
  );

  const ai = await httpClient(t, url);
  for (const room of ["first", "教室"])
    await ai.call("start_game", { room, player: MARKUP, seed: CLEAR_PATH_SEED });
  await ai.call("move_path", { room: "教室", directions: ["down", "right"], note: MARKUP });
  await wall.locator('[data-room="教室"][data-turn="2"]').waitFor();
  assert.equal(await tile(wall, "教室").getByText(MARKUP).count(), 2);
  assert.ok((await tile(wall, "教室").locator("canvas").evaluate(greenPixels)) > 500);

  await ai.call("move_path", { room: "first", directions: Array(6).fill("up") });
  await tile(wall, "first").getByText("wall").waitFor();
  await tile(wall, "first").waitFor({ state: "detached" });
  await tile(wall, "教室").click();
  await shows(wall, { phase: "watching", turn: 2 });
});

test("the wall fills the screen with up to 36 boards over one socket, and the rest are a page away", async (t) => {
  const relay = await startRelay(t);
  const ai = await httpClient(t, relay.url);
  let sockets = 0;
  const wall = await visit(t, `${relay.url}?view=live`, {
    prepare: async (page) => page.on("websocket", () => sockets++),
  });
  let started = 0;
  for (const count of [1, 4, 9, 30, 36]) {
    for (; started < count; started++) {
      await ai.call("start_game", { room: `r${started}`, player: "名".repeat(30) });
      await ai.call("move_step", {
        room: `r${started}`,
        direction: "down",
        note: "A long note. ".repeat(15),
      });
    }
    for (const [width, height] of [
      [1920, 1080],
      [1280, 720],
      [1024, 768],
      [1080, 1920],
    ]) {
      await wall.setViewportSize({ width, height });
      await fillsScreen(wall, count);
    }
  }
  assert.equal(await wall.locator(".pages").count(), 0);
  await ai.call("start_game", { room: "r36" });
  await wall.getByText("Page 1 · 37 rooms").waitFor();
  await fillsScreen(wall, 36);
  assert.equal(sockets, 1);
  await wall.getByRole("link", { name: "Next page" }).click();
  await tile(wall, "r36").waitFor();

  const phone = await visit(t, `${relay.url}?view=live`, { ...PHONE, locale: "zh-TW" });
  await phone.getByText("第 1 頁 · 共 37 個房間").waitFor();
  await tile(phone, "r35").scrollIntoViewIfNeeded();
  const last = await tile(phone, "r35").boundingBox();
  assert.ok(
    last.width >= 150 && last.x + last.width <= 360 && last.y + last.height <= 640,
    JSON.stringify(last),
  );

  await relay.kill();
  await wall.getByText("unreachable").waitFor();
  await startRelay(t, { port: relay.port });
  await wall.getByText("Nobody is playing").waitFor();
});

test("on a phone only the boards scroll, and they are where they were after a visit to a room", async (t) => {
  const { url } = await startRelay(t);
  await startGames(await httpClient(t, url), 30);
  const wall = await visit(t, `${url}?view=live`, PHONE);
  for (const comeBack of [
    () => wall.goBack(),
    () => wall.getByRole("link", { name: "Live" }).tap(),
  ]) {
    await tile(wall, "r21").scrollIntoViewIfNeeded();
    assert.deepEqual(await overflow(wall), [0, 0]);
    const place = await tile(wall, "r21").boundingBox();
    await tile(wall, "r21").tap();
    await shows(wall, { turn: 0 });
    await comeBack();
    await eventually(async () => assert.deepEqual(await tile(wall, "r21").boundingBox(), place));
  }
});

test("page 2 stays as its games come and go, and the boards that remain grow", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await startGames(ai, 45);
  const wall = await visit(t, `${url}?view=live&page=2`);
  await fillsScreen(wall, 9);

  // While the grid has room for a gap, no board moves, and the next game takes the gap.
  const gap = await tile(wall, "r37").boundingBox();
  const neighbour = await tile(wall, "r38").boundingBox();
  await ai.call("start_game", { room: "r45" });
  await ai.call("end_game", { room: "r37" });
  await tile(wall, "r37").waitFor({ state: "detached" });
  assert.deepEqual(await tile(wall, "r38").boundingBox(), neighbour);
  await ai.call("start_game", { room: "late" });
  assert.deepEqual(await tile(wall, "late").boundingBox(), gap);

  for (const room of ["late", "r36", "r38", "r39", "r40", "r42", "r43", "r44"])
    await ai.call("end_game", { room });
  await fillsScreen(wall, 2);
  for (const room of ["r41", "r45"]) await ai.call("end_game", { room });
  await wall.getByText("No games on this page").waitFor();
  await wall.getByText("Page 2 · 36 rooms").waitFor();
  await ai.call("start_game", { room: "later" });
  await fillsScreen(wall, 1);
});

test("the wall's page, language and theme are kept after a visit to a room", async (t) => {
  const { url } = await startRelay(t);
  await startGames(await httpClient(t, url), 37);
  for (const [press, device] of [
    ["click", {}],
    ["tap", PHONE],
  ]) {
    const page = await visit(t, `${url}?view=live&page=2&lang=zh-CN&theme=dark`, {
      ...device,
      colorScheme: "light",
    });
    const follow = (link) => page.locator(link)[press]();
    const visitRoom = async (expected) => {
      await follow('[data-room="r36"]');
      await shows(page, { status: "running" });
      assert.deepEqual(await look(page), expected);
    };
    const isOnPageTwo = async (expected) => {
      await fillsScreen(page, 1);
      assert.deepEqual(await look(page), expected);
    };
    const chineseAndDark = { lang: "zh-CN", background: DARK_PAGE };
    for (const comeBack of [() => page.goBack(), () => follow('nav a[href*="view=live"]')]) {
      await visitRoom(chineseAndDark);
      await comeBack();
      await isOnPageTwo(chineseAndDark);
    }
    const followInMenu = async (link) => {
      if (device.isMobile) await follow("button.menu");
      await follow(link);
    };
    await followInMenu('header a[href*="view=tv"]');
    await page.locator("main.tv").waitFor();
    await follow('nav a[href*="view=live"]');
    await isOnPageTwo(chineseAndDark);

    // What is chosen on the wall wins over what its address said.
    await followInMenu('.preferences [lang="en"]');
    await follow(".preferences .bare:not(.menu)");
    const englishAndLight = { lang: "en", background: LIGHT_PAGE };
    for (const comeBack of [() => page.goBack(), () => follow('nav a[href*="view=live"]')]) {
      await visitRoom(englishAndLight);
      await comeBack();
      await isOnPageTwo(englishAndLight);
    }
  }
});

test("the wall's address overrides the saved language and theme in its own tab, until they are chosen again", async (t) => {
  const { url } = await startRelay(t);
  await startGames(await httpClient(t, url), 1);
  const page = await visit(t, `${url}?view=live&lang=zh-CN&theme=dark`, { colorScheme: "light" });
  await tile(page, "r0").click();
  await page.locator('.preferences [lang="en"]').click();
  await page.reload();
  await shows(page, { status: "running" });
  assert.deepEqual(await look(page), { lang: "en", background: DARK_PAGE });
  assert.deepEqual(await look(await newTab(page, url)), { lang: "en", background: LIGHT_PAGE });
});

test("the wall and TV have the header's navigation, which changes screens without loading the page", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { room: "den" });
  const links = (page) =>
    page
      .locator("header nav a")
      .evaluateAll((all) => all.map((link) => [link.textContent, link.getAttribute("href")]));
  const expected = [
    ["Play", "./?room=den"],
    ["Live", "./?room=den&view=live"],
    ["TV", "./?room=den&view=tv"],
    ["Events", "./?room=den&view=events"],
    ["Puzzles", "./?room=den&view=puzzles"],
    ["Replays", "./?room=den&view=games"],
    ["Rankings", "./?room=den&view=rankings"],
  ];
  const page = await visit(t, url);
  const current = () => page.locator("header nav [aria-current=page]").allTextContents();
  for (const [name, href] of expected) {
    await page.goto(new URL(href, url).href);
    await eventually(async () =>
      assert.deepEqual([await links(page), await current()], [expected, [name]]),
    );
  }

  let loads = 0;
  page.on("load", () => loads++);
  // TV is a viewer of the game that it shows, and the wall is a viewer of none.
  for (const [name, viewers] of [
    ["Live", 0],
    ["Puzzles", 1],
    ["TV", 1],
    ["Live", 0],
    ["Play", 1],
  ]) {
    await page.locator("header nav").getByRole("link", { name, exact: true }).click();
    await eventually(async () =>
      assert.deepEqual([await links(page), await current()], [expected, [name]]),
    );
    await eventually(async () =>
      assert.equal((await ai.call("get_state", { room: "den" })).viewers, viewers, name),
    );
  }
  await page.goBack();
  await tile(page, "den").waitFor();
  assert.equal(loads, 0);
});

test("the wall and TV date an old note, and give each snake its own length", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("start_match", { room: "duel", seats: 2, bots: ["strong"], seed: 1 });
  const { seat } = await ai.call("join_match", { room: "duel", player: "Ada" });
  const wall = await visit(t, `${url}?view=live`);
  const tv = await visit(t, `${url}?view=tv`);
  let state = await ai.call("get_state", { seat });
  state = await ai.call("move_step", { seat, direction: state.safe_moves[0], note: "Opening" });
  await eventually(async () =>
    assert.equal(await wall.locator(".latest-note").textContent(), "Opening"),
  );
  for (let turn = 2; turn <= 6; turn++)
    state = await ai.call("move_step", { seat, direction: state.safe_moves[0] });
  assert.equal(await wall.locator(".latest-note.seat-1").count(), 1);
  const lengths = state.snakes.map(({ length }) => `${length}`);
  assert.notEqual(lengths[0], lengths[1]);
  for (const [page, note] of [
    [wall, ".latest-note"],
    [tv, ".players .seat-1 p"],
  ]) {
    await page.locator('[data-turn="6"]').waitFor();
    assert.equal(await page.locator(note).textContent(), "5 turns agoOpening");
    assert.deepEqual(await page.locator("[class*=seat-] > b").allTextContents(), lengths);
  }
});

test("TV stays with a model that takes 14 s a move, although another game never stops", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  await ai.call("auto_path_find", { room: "pilot", tick_ms: 200 });
  await ai.call("move_step", { room: "model", direction: "down" });
  const tv = await visit(t, `${url}?view=tv`);
  await tv.locator("#board[data-room=model]").waitFor();
  const otherSockets = [];
  tv.on("websocket", (socket) => otherSockets.push(socket.url()));
  await tv.waitForResponse(async (response) =>
    (await response.json()).rooms.some(({ idle_ms }) => idle_ms > 14_000),
  );
  await ai.call("move_step", { room: "model", direction: "down" });
  await tv.locator('#board[data-room=model][data-turn="2"]').waitFor();
  assert.deepEqual(otherSockets, []);
});

test("TV shows the best live game with its reasons, then the next, and then replays", async (t) => {
  const { url } = await startRelay(t);
  const tv = await visit(t, `${url}?view=tv`);
  await tv.getByText("Nobody is playing").waitFor();
  await tv.goto("about:blank");

  const ai = await httpClient(t, url);
  await ai.call("auto_path_find", { room: "pilot", tick_ms: 200 });
  await ai.call("move_step", { room: "model", direction: "down", note: MARKUP });
  await tv.goto(`${url}?view=tv`);
  await tv.locator("[data-source=live] #board[data-room=model]").waitFor();
  await tv.getByText(MARKUP).waitFor();
  assert.deepEqual(await overflow(tv), [0, 0]);
  await ai.call("end_game", { room: "model" });
  await tv.locator("#board[data-room=pilot]").waitFor();
  await eventually(async () =>
    assert.equal((await ai.call("get_state", { room: "model" })).viewers, 0),
  );

  await ai.call("end_game", { room: "pilot" });
  await tv.locator("[data-source=replay] #board[data-room=pilot]").waitFor();
  await tv.getByText("Replay", { exact: true }).waitFor();
  await ai.call("move_step", { room: "late", direction: "down" });
  await tv.locator("[data-source=live] #board[data-room=late]").waitFor();
});

test("Share's snippet shows the board on another site, where it cannot drive and nothing else is framed", async (t) => {
  const { link, url } = await startRelay(t, { args: ["--token", TOKEN] });
  const ai = await httpClient(t, url, { token: TOKEN });
  const { game_id } = await ai.call("start_game", { room: "den", seed: CLEAR_PATH_SEED });
  const page = await visit(t, link.replace("#", "?room=den#"));
  await button(page, "Share").click();
  const snippets = [await copied(page, "Copy the code")];
  await page.goto(`${url}?replay=${game_id}`);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "GIF", exact: true }).click(),
  ]);
  assert.equal(
    (await (await download.createReadStream()).toArray())[0].toString("latin1", 0, 6),
    "GIF89a",
  );
  await button(page, "Share").click();
  snippets.push(await copied(page, "Copy the code"));

  const site = await serveSite(t, { "/": { body: snippets.join("") } });
  const sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(payload)));
  await page.goto(site);
  await page.locator("iframe").last().contentFrame().locator('#board[data-turn="0"]').waitFor();
  await ai.call("move_path", { room: "den", directions: ["down", "down"] });
  for (const frame of [0, 1]) {
    const board = page.locator("iframe").nth(frame).contentFrame().locator('#board[data-turn="2"]');
    await eventually(async () => assert.ok((await board.evaluate(greenPixels)) > 300));
  }
  await page.goto(`${url}embed?room=den#token=${TOKEN}`);
  await page.locator('#board[data-turn="2"]').click();
  for (const key of ["ArrowLeft", "Space"]) await page.keyboard.press(key);
  await severalTicks(page);
  assert.deepEqual([sent, page.url()], [[], `${url}embed?room=den`]);
  await ai.call("start_game", { room: "den", width: 40, height: 10 });
  await page.setViewportSize({ width: 804, height: 234 });
  await eventually(async () =>
    assert.deepEqual(await page.locator("#board").boundingBox(), {
      x: 2,
      y: 2,
      width: 800,
      height: 200,
    }),
  );
  await page.goto(`${url}embed?replay=nothing&lang=zh`);
  await page.getByText("找不到").waitFor();
  for (const path of ["", "?room=den", "?view=live", "?view=tv", "index.html"]) {
    const { headers } = await fetch(url + path);
    assert.ok(
      headers.get("x-frame-options") === "DENY" &&
        headers.get("content-security-policy").includes("frame-ancestors 'none'"),
    );
  }
});

test("whoever finds a room taken gets their own in one click, and their AI plays there", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const offer = page.getByRole("link", { name: "Play in a room of your own" });
  assert.equal(await offer.count(), 0);
  const stranger = await httpClient(t, url, { name: "stranger" });
  await stranger.call("start_game");
  await offer.click();
  await shows(page, { phase: "ready" });
  const room = new URL(page.url()).searchParams.get("room");
  for (const name of ["Live", "Play"]) await page.getByRole("link", { name, exact: true }).click();
  await shows(page, { phase: "ready" });

  for (const name of ["Connect AI", "Cursor"]) await button(page, name).click();
  const settings = async () => JSON.parse(await copied(page, "Copy the settings")).mcpServers.snake;
  assert.deepEqual((await settings()).args.slice(-2), ["--room", room]);
  await button(page, "HTTP").click();
  assert.equal((await settings()).url, `${url}mcp?room=${room}`);
  const own = await sseClient(t, `${url}sse?room=${room}`);
  await own.call("move_step", { direction: "down" });
  await shows(page, { head: "5,6" });
  assert.deepEqual([await offer.count(), (await stranger.call("get_state")).turn], [0, 0]);
});
