// Matches, from the page.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, copied, eventually, shows } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { arrow, newTab, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

const CLOCKWISE = { up: "right", right: "down", down: "left", left: "up" };

const seatOf = (page, name) =>
  page.locator(".seats li").filter({ has: page.locator(".name", { hasText: name }) });

test("two MCP clients and a person finish a match, with a viewer following", async (t) => {
  const relay = await startRelay(t);
  const url = `${relay.url}?room=cup`;
  const player = await visit(t, url);
  const viewer = await visit(t, url);
  for (const name of ["Arena", "3", "Open a match"]) await button(player, name).click();
  assert.match(await copied(player, "Copy the invitation"), /room "cup".*join_match/);
  await player.getByLabel("Name").fill("Lin");
  await button(player, "Take a seat").click();
  await seatOf(viewer, "Lin").waitFor();

  const ais = [];
  for (const name of ["Ada", "Bob"]) {
    const ai = await httpClient(t, relay.url);
    const { seat, direction } = await ai.call("join_match", { room: "cup", player: name });
    ais.push({ ...ai, name, seat, direction });
  }
  await shows(player, { phase: "your-move" });
  await player.reload();
  const { head } = await shows(player, { phase: "your-move" });

  // The person circles on the spot, while the AIs turn their backs on the centre and hit the wall.
  let direction = ["1,1", "1,9"].includes(head) ? "up" : "down";
  let state = { turn: 0 };
  while (state.status !== "over") {
    await shows(player, { phase: "your-move", turn: state.turn });
    await player.keyboard.press(arrow((direction = CLOCKWISE[direction])));
    await seatOf(viewer, "Ada").getByText("Thinking").waitFor();
    await seatOf(viewer, "Lin").getByText("Thinking").waitFor({ state: "detached" });
    [state] = await Promise.all(
      ais.map(({ call, seat, name, direction }) =>
        call("move_step", {
          seat,
          direction: CLOCKWISE[CLOCKWISE[direction]],
          note: `${name} backs away`,
        }),
      ),
    );
  }

  await player.locator(".overlay").getByText("You win!").waitFor();
  await viewer.locator(".overlay").getByText("Lin wins").waitFor();
  await shows(viewer, { status: "over", turn: state.turn });
  assert.match(await seatOf(viewer, "Bob").innerText(), /Length 3.*Hit the wall.*Bob backs away/s);
  assert.match(await seatOf(viewer, "Lin").innerText(), /Winner.*Health \d+/s);
  await viewer.getByRole("link", { name: "Rankings" }).click();
  assert.match(
    await viewer.locator(".ranking", { hasText: "Arena" }).locator(".row").first().innerText(),
    /Lin.*1 won, 0 drawn, 0 lost.*±/s,
  );
});

test("a match with a bot runs by itself, and a key steers in it", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  for (const name of ["Arena", "19", "Open a match", "strong"])
    await button(page, name).last().click();
  // The page presses the key itself, since a loaded machine could let the countdown slip by.
  await page.locator("#board").evaluate((canvas) => {
    // A snake in a corner faces along one wall; these keys turn it into the other.
    const keys = {
      "1,1": "ArrowUp",
      "17,1": "ArrowRight",
      "17,17": "ArrowDown",
      "1,17": "ArrowLeft",
    };
    new MutationObserver(() => {
      const { phase, head } = canvas.dataset;
      if (phase === "countdown")
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key: keys[head], bubbles: true }));
    }).observe(canvas, { attributeFilter: ["data-phase", "data-head"] });
  });
  await button(page, "Take a seat").click();
  await page.locator(".overlay").getByText("strong wins").waitFor();
  const { head } = await shows(page, { turn: 2 });
  assert.ok(["1,0", "18,1", "17,18", "0,17"].includes(head), head);
});

test("a seat and the host's key outlive the relay", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  for (const name of ["Arena", "Open a match", "Take a seat"]) await button(page, name).click();
  await (await httpClient(t, relay.url)).call("join_match", { room: "main", player: "Ada" });
  await shows(page, { phase: "your-move" });
  await relay.kill();
  await shows(page, { phase: "offline" });
  await startRelay(t, relay);
  await shows(page, { phase: "your-move" });
  await page.keyboard.press("ArrowUp");
  await eventually(async () =>
    assert.doesNotMatch(await seatOf(page, "Player").innerText(), /Thinking/),
  );
  await button(page, "End match").click();
  await shows(page, { status: "over" });
});

test("one click plays a bot, no key wipes the result, and Rematch plays it again", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  await page.getByLabel("Name").fill("Lin");
  for (const name of ["Medium", "Rematch"]) {
    await button(page, name).click();
    await page.waitForSelector("#board[data-phase=countdown]");
    assert.deepEqual(await page.locator(".seats .name").allInnerTexts(), ["careful", "Lin"]);
    await page.locator(".overlay").getByText("in “Arena ratings”").waitFor();
    await page.keyboard.press("Space");
    await severalTicks(page);
    await shows(page, { phase: "over" });
  }
  await page.getByRole("link", { name: "Rankings", exact: true }).click();
  assert.match(
    await page.locator(".ranking", { hasText: "Arena" }).innerText(),
    /By rating less.*careful.*\d won.*Lin.*\d lost/s,
  );
});

test("a rematch keeps each person's seat, in a new tab too, and tells two of one bot apart", async (t) => {
  const { url } = await startRelay(t);
  const lin = await visit(t, url);
  const mei = await visit(t, url);
  for (const name of ["Arena", "4", "Open a match"]) await button(lin, name).click();
  for (const [page, name] of [
    [lin, "Lin"],
    [mei, "Mei"],
  ]) {
    await page.getByLabel("Name").fill(name);
    await button(page, "Take a seat").click();
    await seatOf(lin, name).waitFor();
  }
  for (const seat of [3, 4]) {
    await button(lin, "greedy").click();
    await lin
      .locator(".seats .name")
      .nth(seat - 1)
      .waitFor();
    await severalTicks(lin);
  }
  await button(lin, "End match").click();
  await button(mei, "Rematch").click();
  await mei.getByText("Kept for Lin").waitFor();
  const back = await newTab(lin, url);
  await button(back, "Take a seat").click();
  await lin.waitForSelector("#board[data-status=running]");
  assert.deepEqual(await lin.locator(".seats .name").allInnerTexts(), [
    "Lin",
    "Mei",
    "greedy C",
    "greedy D",
  ]);
});

test("after its host has closed the tab, a seat can be resumed and the operator can end the match", async (t) => {
  const { url } = await startRelay(t);
  const closed = await visit(t, url);
  const operator = await visit(t, url);
  await closed.getByLabel("Name").fill("Lin");
  for (const name of ["Arena", "Open a match", "Take a seat"]) await button(closed, name).click();
  await (await httpClient(t, url)).call("join_match", { room: "main", player: "Ada" });
  await shows(closed, { phase: "your-move" });
  await closed.close();

  const tab = await newTab(closed, url);
  await button(tab, "Go on as Lin").click();
  await shows(tab, { phase: "your-move" });
  for (const name of ["End match", "End it for everyone?"]) await button(operator, name).click();
  await shows(tab, { status: "over" });
});

test("a lockstep turn shows its true state after a reload, and a countdown follows the last AI", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  for (const name of ["Arena", "3", "19", "Open a match", "Take a seat", "strong"])
    await button(page, name).click();
  const { seat, direction: facing } = await ai.call("join_match", { room: "main", player: "Ada" });
  const { head } = await shows(page, { phase: "your-move" });
  const direction = ["1,1", "1,17"].includes(head) ? "right" : "left";
  await page.keyboard.press(arrow(direction));
  await seatOf(page, "Player").getByText("Thinking").waitFor({ state: "detached" });
  await page.reload();
  await page.locator(".banner").getByText("Waiting for the others").waitFor();
  assert.match(await page.locator(".time-left dd").innerText(), /^[1-9]\d*$/);

  const away = { seat, direction: CLOCKWISE[CLOCKWISE[facing]] };
  await ai.call("move_step", away);
  await shows(page, { phase: "your-move", turn: 1 });
  await page.keyboard.press(arrow(direction));
  await Promise.all([
    page.waitForSelector("#board[data-phase=countdown][data-turn='2']"),
    ai.call("move_step", away),
  ]);
});

test("a duel waits for its page after a restart", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url);
  await button(page, "Easy").click();
  await page.waitForSelector("#board[data-phase=countdown]");
  await relay.kill();
  await shows(page, { phase: "offline" });
  await startRelay(t, relay);
  assert.ok(Number(await page.locator(".countdown").innerText()) > 3);
});

test("a seat whose answer was lost is found again", async (t) => {
  const relay = await startRelay(t);
  const answers = [];
  const prepare = (page) =>
    page.routeWebSocket(/ws/, (socket) => {
      const server = socket.connectToServer();
      server.onMessage((text) =>
        text.includes('"seated"') && answers.push(text) === 1 ? socket.close() : socket.send(text),
      );
    });
  const page = await visit(t, relay.url, { prepare });
  for (const name of ["Arena", "Open a match", "Take a seat"]) await button(page, name).click();
  await seatOf(page, "Player").getByText("You").waitFor();
  assert.equal(answers.length, 2);
});

test("the keyboard keeps a place when its button goes, and clicks that go on add more bots", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  for (const name of ["Arena", "8", "Open a match"]) await button(page, name).press("Enter");
  await page.locator("#board:focus").waitFor();
  for (const [clickCount, bots] of [
    [1, 1],
    [2, 1],
    [3, 2],
    [4, 3],
  ]) {
    await button(page, "greedy").hover();
    for (const action of ["down", "up"]) await page.mouse[action]({ clickCount });
    await severalTicks(page);
    await eventually(async () => assert.equal(await page.locator(".seats .name").count(), bots));
  }
});
