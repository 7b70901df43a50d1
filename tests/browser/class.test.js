// A whole class on one relay: the students' own rooms, their AIs, and the teacher's wall.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { board, button, copied, eventually, shows } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { PHONE, severalTicks, visit } from "../support/page.js";
import { joinAs, startClass } from "../support/players.js";
import { BINARY, ENV } from "../support/relay.js";

/** Connects the official client with nothing but the settings that the student's page gives. */
async function connectAi(t, page) {
  for (const name of ["Connect AI", "Cursor"]) await button(page, name).click();
  const { url, headers } = JSON.parse(await page.locator(".panel pre.code").innerText()).mcpServers
    .snake;
  return httpClient(t, url, { token: headers.Authorization.replace("Bearer ", "") });
}

test("students arrive at once, and each one's AI plays to 100 undisturbed", async (t) => {
  const { link } = await startClass(t);
  const teacher = await visit(t, link);
  await teacher.getByRole("link", { name: "Live" }).click();
  await button(teacher, "Invite players").click();
  await teacher.getByRole("img", { name: "Scan to join" }).waitFor();
  assert.doesNotMatch(await teacher.locator(".nothing-on pre").innerText(), /room/);
  const joinLink = await copied(teacher, "Copy the join link");

  const names = ["Amy", "Ben", "小明", "<b>Di</b>"];
  const pages = await Promise.all(
    names.map((name, index) => joinAs(t, joinLink, name, index === 2 ? PHONE : {})),
  );
  const ais = await Promise.all(pages.map((page) => connectAi(t, page)));
  const games = await Promise.all(
    ais.map(async (ai) => {
      // Every AI claims to be Amy, and waits on a slow clock while its classmates interfere.
      await ai.call("start_game", { player: "Amy" });
      return ai.call("auto_path_find", { stop_at_score: 100, tick_ms: 60_000 });
    }),
  );
  assert.equal(new Set(games.map(({ room }) => room)).size, names.length);
  await eventually(async () =>
    assert.deepEqual(
      (await teacher.locator(".standings bdi").allInnerTexts()).sort(),
      names.map((name) => `${name} · Autopilot`).sort(),
    ),
  );

  const [amy, ben] = pages;
  const { room } = games[0];
  for (const [index, ai] of ais.entries()) {
    const neighbour = games[(index + 1) % games.length].room;
    for (const name of ["end_game", "start_game", "auto_path_find"]) {
      const result = await ai.client.callTool({ name, arguments: { room: neighbour } });
      assert.equal(result.structuredContent.error.code, "not_owner");
    }
  }
  await ben.getByRole("link", { name: "Live" }).click();
  await ben.locator(`a[data-room="${room}"]`).click();
  await ben.getByText("This room is not yours").waitFor();
  for (const key of ["Space", "ArrowUp", "Escape"]) await ben.keyboard.press(key);
  assert.equal(await ben.getByRole("switch", { name: "Autopilot" }).isDisabled(), true);
  for (const name of ["New game", "Take over"]) assert.equal(await button(ben, name).count(), 0);
  await severalTicks(ben);
  assert.equal((await ais[0].call("get_state")).autopilot, "on");
  await ben.getByRole("link", { name: "My room" }).click();

  const results = await Promise.all(
    ais.map(async (ai) => {
      await ai.call("auto_path_find", { tick_ms: 0 });
      return ai.call("wait_for");
    }),
  );
  assert.deepEqual(
    results.map(({ game_id, score, end_reason }) => [game_id, score, end_reason]),
    games.map(({ game_id }) => [game_id, 100, "target"]),
  );
  for (const page of pages) await shows(page, { status: "over", score: 100 });
  await amy.getByRole("link", { name: "Rankings", exact: true }).click();
  await eventually(async () =>
    assert.deepEqual(
      (await amy.locator(".ranking .name").allInnerTexts()).sort(),
      names.map((name) => `${name} · AI`).sort(),
    ),
  );
});

test("the teacher is asked before a student's game is ended", async (t) => {
  const { link, joinLink, url } = await startClass(t);
  const amy = await joinAs(t, joinLink, "Amy");
  const ai = await connectAi(t, amy);
  const { room, game_id } = await ai.call("auto_path_find", { tick_ms: 60_000 });
  const teacher = await visit(t, link.replace(url, `${url}?room=${room}`));
  const question = teacher.getByRole("alertdialog");

  await teacher.getByText("Amy’s room").waitFor();
  await teacher.keyboard.press("Space");
  await question.getByText("This is Amy’s room").waitFor();
  await button(teacher, "Cancel").click();
  await button(teacher, "New game").click();
  await question.waitFor();
  const untouched = await ai.call("get_state");
  assert.deepEqual([untouched.game_id, untouched.autopilot], [game_id, "on"]);

  await button(teacher, "Go ahead").click();
  await eventually(async () => assert.notEqual((await ai.call("get_state")).game_id, game_id));
});

test("the teacher's link to the main room leads a student there, and not home", async (t) => {
  const { link, joinLink, url } = await startClass(t);
  const teacher = await visit(t, link);
  await joinAs(t, joinLink, "Amy");
  await eventually(async () => assert.equal(await copied(teacher, "Share"), `${url}?room=main`));
});

test("a wall without the token never offers the join link", async (t) => {
  const { joinLink } = await startClass(t);
  const amy = await joinAs(t, joinLink, "Amy");
  assert.equal((await board(amy)).status, "ready");
  await amy.getByRole("link", { name: "Live" }).click();
  await amy.getByText("Nobody is playing").waitFor();
  await severalTicks(amy);
  assert.equal(await button(amy, "Invite players").count(), 0);
});

test("the wall follows a new join code, and someone who only watches goes to the wall", async (t) => {
  const { link, joinLink, dataDir } = await startClass(t);
  const teacher = await visit(t, link);
  await teacher.getByRole("link", { name: "Live" }).click();
  await button(teacher, "Invite players").click();
  await teacher.getByText(joinLink).waitFor();

  execFileSync(BINARY, ["players", "reset-code", "--data-dir", dataDir], { env: ENV });
  await teacher.getByText(joinLink).waitFor({ state: "detached" });
  const newLink = await copied(teacher, "Copy the join link");
  await joinAs(t, newLink, "Amy");

  const visitor = await visit(t, newLink, PHONE);
  await visitor.getByRole("link", { name: "Just watch" }).tap();
  await visitor.getByText("Nobody is playing").waitFor();
  await visitor.goBack();
  await visitor.getByLabel("Your name").waitFor();
});
