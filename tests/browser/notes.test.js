// The players' notes, and a match's summary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { button, shows } from "../support/browser.js";
import { exportOf, hitTheWall } from "../support/games.js";
import { greedyMove, httpClient } from "../support/mcp.js";
import { PHONE, TALL_PHONE, visit } from "../support/page.js";
import { BINARY, startRelay, tempFolder } from "../support/relay.js";
import { areInView } from "../support/touch.js";

const CLOCKWISE = { up: "right", right: "down", down: "left", left: "up" };
const SCREENS = { "a laptop": {}, "a phone": TALL_PHONE, "a small phone": PHONE };

/** Seats Ada and Bob. `play` makes one turn from the arguments of each one's move. */
async function startDuel(t, url) {
  const ai = await httpClient(t, url);
  await ai.call("start_match", { room: "main", seats: 2, seed: 1 });
  const seats = [];
  for (const player of ["Ada", "Bob"])
    seats.push((await ai.call("join_match", { room: "main", player })).seat);
  const states = await Promise.all(seats.map((seat) => ai.call("get_state", { seat })));
  const play = (...moves) =>
    Promise.all(seats.map((seat, index) => ai.call("move_step", { seat, ...moves[index] })));
  return { ai, states, play };
}

const circling = (state) => ({ direction: CLOCKWISE[state.direction] });

for (const [name, screen] of Object.entries(SCREENS)) {
  test(`on ${name}, a replay's note is in view with its board`, async (t) => {
    const { url } = await startRelay(t);
    const { game_id } = await hitTheWall(await httpClient(t, url));
    const page = await visit(t, `${url}?replay=${game_id}&turn=0`, screen);
    const place = await button(page, "Next turn").boundingBox();
    await page.keyboard.press("ArrowRight");
    await areInView(
      page,
      page.locator("#board"),
      page.getByText("chosen on turn 0").first(),
      button(page, "Next turn"),
    );
    assert.deepEqual(await button(page, "Next turn").boundingBox(), place);
  });
}

test("on a laptop, a replay opens unscrolled, and its board stays in view beside the Moves list", async (t) => {
  const { url } = await startRelay(t);
  const { game_id } = await hitTheWall(await httpClient(t, url));
  const page = await visit(t, `${url}?replay=${game_id}&turn=4`);
  await shows(page, { turn: 4 });
  await areInView(page, page.locator("header"), page.locator("#board"));
  await page.locator(".moves").scrollIntoViewIfNeeded();
  await areInView(page, page.locator(".moves li").first(), page.locator("#board"));
});

test("a match's note is dated as it ages, for a late viewer and in a replay too, and then goes", async (t) => {
  const { url } = await startRelay(t);
  const duel = await startDuel(t, url);
  const page = await visit(t, url);
  let states = await duel.play(
    { ...circling(duel.states[0]), note: "opening plan" },
    circling(duel.states[1]),
  );
  const playUntil = async (turn) => {
    while (states[0].turn < turn) states = await duel.play(...states.map(circling));
    await shows(page, { turn });
  };
  await playUntil(1);
  assert.equal(await page.locator(".seats .note").innerText(), "opening plan");

  await playUntil(4);
  const late = await visit(t, url, TALL_PHONE);
  const replay = await visit(t, `${url}?replay=${states[0].game_id}&turn=4`, TALL_PHONE);
  for (const note of [
    page.locator(".seats .note"),
    late.locator(".stage .note"),
    replay.locator(".stage .note"),
  ]) {
    assert.match(await note.innerText(), /^3 turns ago\s*opening plan$/);
  }
  await playUntil(13);
  assert.equal(await page.getByText("opening plan").count(), 0);
});

test("no summary of a match puts the loser's score beside the winner", async (t) => {
  const { url } = await startRelay(t);
  const duel = await startDuel(t, url);
  let [ada, bob] = duel.states;
  while (ada.score === 0)
    [ada, bob] = await duel.play({ direction: greedyMove(ada) }, circling(bob));
  while (ada.status !== "over")
    [ada, bob] = await duel.play({ direction: ada.direction }, circling(bob));
  assert.deepEqual([ada.winner, ada.score > bob.score], ["Bob", true]);

  const page = await visit(t, url);
  await shows(page, { phase: "over" });
  assert.equal(
    await page.locator("#announcement").textContent(),
    `Bob wins. Last snake alive. Ada has ${ada.score} points. Bob has ${bob.score} points`,
  );
  for (const [name, args] of [
    ["get_state", { room: "main" }],
    ["list_games", {}],
    ["review_game", { game_id: ada.game_id }],
  ]) {
    const [{ text }] = (await duel.ai.client.callTool({ name, arguments: args })).content;
    assert.doesNotMatch(text.match(/.*Winner: .*/)[0], /score/, name);
    if (name === "get_state")
      assert.ok(text.includes(`Scores: Ada ${ada.score}, Bob ${bob.score}.`), text);
  }
  const file = join(tempFolder(), "match.json");
  writeFileSync(file, await exportOf(url, ada.game_id));
  assert.match(
    `${execFileSync(BINARY, ["verify", file])}`,
    new RegExp(`scores \\(Ada ${ada.score}, Bob ${bob.score}\\).*won by Bob`),
  );
});
