// The page that only watches: the wall, TV and embeds. And a room for each.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, copied, eventually, shows } from "../support/browser.js";
import { httpClient, sseClient } from "../support/mcp.js";
import { PHONE, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { serveSite } from "../support/site.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const TOKEN = "correct-horse-battery-staple";

const tile = (page, room) => page.locator(`[data-room="${room}"]`);
const overflow = (page) => page.locator("html").evaluate((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);

/** The number of a canvas's pixels that are plainly green. */
function greenPixels(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && data[at + 1] > red + 60).length;
}

test("an empty wall offers a game, and then shows it with its words, its result and a way in", async (t) => {
  const { url } = await startRelay(t);
  const wall = await visit(t, `${url}?view=live`);
  assert.match(await wall.getByRole("link", { name: "Start a game" }).getAttribute("href"), /^\.\/\?room=room-\d{6}$/);

  const ai = await httpClient(t, url);
  for (const room of ["first", "教室"]) await ai.call("start_game", { room, player: MARKUP });
  await ai.call("move_path", { room: "教室", directions: ["down", "right"], note: MARKUP });
  await wall.locator('[data-room="教室"][data-turn="2"]').waitFor();
  assert.equal(await tile(wall, "教室").getByText(MARKUP).count(), 2);
  assert.ok((await tile(wall, "教室").locator("canvas").evaluate(greenPixels)) > 500);

  const place = await tile(wall, "教室").locator("canvas").boundingBox();
  await ai.call("move_path", { room: "first", directions: Array(6).fill("up") });
  await tile(wall, "first").getByText("wall").waitFor();
  await tile(wall, "first").waitFor({ state: "detached" });
  assert.deepEqual(await tile(wall, "教室").locator("canvas").boundingBox(), place);
  await tile(wall, "教室").click();
  await shows(wall, { phase: "watching", turn: 2 });
});

test("24 boards fill a screen over one socket, and the rest are a page away", async (t) => {
  const relay = await startRelay(t);
  const ai = await httpClient(t, relay.url);
  for (let room = 0; room < 25; room++) await ai.call("start_game", { room: `r${room}`, player: "名".repeat(30) });
  let sockets = 0;
  const wall = await visit(t, `${relay.url}?view=live`, { prepare: async (page) => page.on("websocket", () => sockets++) });
  await tile(wall, "r23").waitFor();
  for (const [width, height, side] of [[1920, 1080, 220], [1280, 720, 120], [1024, 768, 115]]) {
    await wall.setViewportSize({ width, height });
    assert.deepEqual(await overflow(wall), [0, 0], `${width}`);
    assert.ok((await tile(wall, "r23").locator("canvas").boundingBox()).width >= side, `${width}`);
  }
  assert.deepEqual([await wall.locator("[data-room]").count(), sockets], [24, 1]);
  await wall.getByRole("link", { name: "Next page" }).click();
  await tile(wall, "r24").waitFor();

  const phone = await visit(t, `${relay.url}?view=live`, { ...PHONE, locale: "zh-TW" });
  await phone.getByText("第 1 頁 · 共 25 個房間").waitFor();
  assert.equal((await overflow(phone))[0], 0);

  await relay.kill();
  await wall.getByText("unreachable").waitFor();
  await startRelay(t, { port: relay.port });
  await wall.getByText("Nobody is playing").waitFor();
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
  await tv.locator("#board[data-room=pilot]").waitFor();
  await eventually(async () => assert.equal((await ai.call("get_state", { room: "model" })).viewers, 0));

  for (const room of ["model", "pilot"]) await ai.call("end_game", { room });
  await tv.locator("[data-source=replay] #board[data-room=pilot]").waitFor();
  await tv.getByText("Replay", { exact: true }).waitFor();
  await ai.call("move_step", { room: "late", direction: "down" });
  await tv.locator("[data-source=live] #board[data-room=late]").waitFor();
});

test("Share's snippet shows the board on another site, where it cannot drive and nothing else is framed", async (t) => {
  const { link, url } = await startRelay(t, { args: ["--token", TOKEN] });
  const ai = await httpClient(t, url, { token: TOKEN });
  const { game_id } = await ai.call("start_game", { room: "den" });
  const page = await visit(t, link.replace("#", "?room=den#"));
  await button(page, "Share").click();
  const snippets = [await copied(page, "Copy the code")];
  await page.goto(`${url}?replay=${game_id}`);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "GIF", exact: true }).click()]);
  assert.equal((await (await download.createReadStream()).toArray())[0].toString("latin1", 0, 6), "GIF89a");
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
  await page.setViewportSize({ width: 804, height: 204 });
  await eventually(async () => assert.deepEqual(await page.locator("#board").boundingBox(), { x: 2, y: 2, width: 800, height: 200 }));
  await page.goto(`${url}embed?replay=nothing&lang=zh`);
  await page.getByText("找不到").waitFor();
  for (const path of ["", "?room=den", "?view=live", "watch.html"]) {
    const { headers } = await fetch(url + path);
    assert.ok(headers.get("x-frame-options") === "DENY" && headers.get("content-security-policy").includes("frame-ancestors 'none'"));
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
