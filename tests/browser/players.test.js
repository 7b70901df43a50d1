// One player's name, key and seats, from the page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { button, copied, eventually, shows } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { eatStepByStep, newTab, PHONE, visit } from "../support/page.js";
import { joinAs, personalLink, startClass } from "../support/players.js";
import { BINARY, ENV, startRelay } from "../support/relay.js";

const link = (page, name) => page.getByRole("link", { name, exact: true });
const seatNames = (page) => page.locator(".seats .name").allInnerTexts();

test("a taken name and an old link are explained, and a player always gets back to their room", async (t) => {
  const { joinLink, url } = await startClass(t);
  const amy = await joinAs(t, joinLink, "Amy");
  const home = amy.url();
  assert.match(home, /\?room=home-\w+$/);
  for (const address of [joinLink, url]) {
    const tab = await newTab(amy, address);
    await tab.locator("header .me").waitFor();
    assert.equal(await copied(tab, "Share"), home);
  }

  for (const [address, name, error] of [
    [joinLink, "amy", "already has that name"],
    [`${url}#join=old`, "Ben", "wrong or has been replaced"],
  ]) {
    const page = await visit(t, address);
    await page.getByLabel("Your name").fill(name);
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText(error).waitFor();
    assert.equal(await page.getByLabel("Your name").inputValue(), name);
  }
});

test("a personal link brings the name, the room and the best score to a phone", async (t) => {
  const { joinLink, url } = await startClass(t);
  const laptop = await joinAs(t, joinLink, "Amy");
  const personal = await personalLink(laptop);
  await link(laptop, "My room").click();
  const ai = await httpClient(t, url, { token: personal.split("#key=")[1] });
  await eatStepByStep(laptop, ai);
  await ai.call("end_game");
  await button(laptop, "New game").click();

  const phone = await visit(t, personal, PHONE);
  await phone.locator(".best", { hasText: "10" }).waitFor();
  assert.equal(phone.url(), laptop.url());

  await phone.locator("header .me").tap();
  await phone.getByLabel("Name").fill("Ann");
  await phone.keyboard.press("Enter");
  await phone.locator(".players", { hasText: "Ann" }).waitFor();
  await phone.getByText("No. 1 in “People”").waitFor();
  await laptop.locator("header .me", { hasText: "Ann" }).waitFor();
});

test("a personal link asks before it replaces another player, and signing out reaches every tab", async (t) => {
  const { joinLink, url } = await startClass(t);
  const amysLink = await personalLink(await joinAs(t, joinLink, "Amy"));
  const shared = await joinAs(t, joinLink, "Ben");
  const tab = await newTab(shared, amysLink);
  assert.equal(tab.url(), url, "the key has left the address bar");
  await tab.getByText("This browser plays as Ben").waitFor();
  await button(tab, "Play as Amy").click();
  await shared.locator("header .me", { hasText: "Amy" }).click();

  for (const name of ["Sign out", "Sign out of this browser"]) await button(shared, name).click();
  await tab.getByText("ask whoever runs this relay for the join link").waitFor();
});

test("a player whose key is replaced is told so, and the new link lets them back in", async (t) => {
  const { joinLink, dataDir } = await startClass(t);
  const amy = await joinAs(t, joinLink, "Amy");
  const home = amy.url();
  const output = execFileSync(BINARY, ["players", "reset-key", "Amy", "--data-dir", dataDir], {
    env: ENV,
    encoding: "utf8",
  });
  await amy.getByText("Your key is no longer valid").waitFor();
  await amy.goto(output.match(/Link: (\S+)/)[1]);
  await amy.locator("header .me", { hasText: "Amy" }).waitFor();
  assert.equal(amy.url(), home);
});

test("a challenge is one click to send and one to answer, wherever both players are", async (t) => {
  const { joinLink } = await startClass(t);
  const ben = await joinAs(t, joinLink, "Ben", PHONE);
  const amy = await joinAs(t, joinLink, "Amy");
  await link(ben, "Live").tap();

  for (const name of ["Arena", "Ben"]) await button(amy, name).click();
  await amy.getByText("Kept for Ben").waitFor();
  await ben.getByText("Amy challenges you").waitFor();
  await button(ben, "Decline").tap();
  await amy.locator(".overlay").getByText("The match is called off").waitFor();
  await amy.locator(".overlay").getByRole("link", { name: "My room" }).click();

  await button(amy, "Ben").click();
  await shows(amy, { phase: "lobby" });
  await link(amy, "Live").click();
  await amy.getByText("Your match is waiting for players").waitFor();
  await button(ben, "Accept").tap();
  for (const page of [amy, ben]) {
    await page.locator(".seats .tag", { hasText: "You" }).waitFor();
    assert.deepEqual(await seatNames(page), ["Amy", "Ben"]);
  }

  // Nobody steers, so the match soon ends. In Amy's room, Ben's rematch is a challenge.
  await shows(ben, { status: "over" });
  await button(ben, "Rematch").tap();
  await amy.getByText("Ben challenges you").waitFor();
});

test("an invitation is one click, and its seat is the first browser's, which can leave it", async (t) => {
  const { joinLink } = await startClass(t);
  const amy = await joinAs(t, joinLink, "Amy");
  await button(amy, "Arena").click();
  const invitation = await copied(amy, "Invite a friend");
  await button(amy, "Leave the seat").click();
  await amy.getByText("Open seat").waitFor();

  const guest = await visit(t, invitation);
  await button(guest, "Take a seat").click();
  await eventually(async () => assert.deepEqual(await seatNames(amy), ["Player"]));
  for (const [name, outcome] of [
    ["Amy", guest.getByText("already has that name")],
    ["Lin", amy.locator(".seats").getByText("Lin")],
  ]) {
    await guest.getByLabel("Name").fill(name);
    await guest.keyboard.press("Enter");
    await outcome.waitFor();
  }

  const second = await visit(t, invitation);
  await second.getByText("This invitation has expired").waitFor();
  assert.equal(await button(second, "Leave the seat").count(), 0);
  await button(guest, "Leave the seat").click();
  await eventually(async () => assert.deepEqual(await seatNames(amy), []));
});

test("two people without keys who click a bot at once get a duel each", async (t) => {
  const { url } = await startRelay(t);
  // The second page's messages are held back, so it clicks before it sees the first one's duel.
  let held;
  const prepare = (page) =>
    page.routeWebSocket(/\/ws\?room=$/, (socket) => {
      const relay = socket.connectToServer();
      socket.onMessage((message) => {
        const send = () => relay.send(message);
        if (held) held.push(send);
        else send();
      });
    });
  const first = await visit(t, url);
  const second = await visit(t, url, { prepare });
  await second.getByLabel("Name").fill("Bo");
  await second.keyboard.press("Enter");
  held = [];
  await button(second, "Hard").click();
  await button(first, "Easy").click();
  await first.locator(".seats").waitFor();
  for (const send of held) send();

  await eventually(async () => assert.deepEqual(await seatNames(second), ["strong", "Bo"]));
  assert.deepEqual(await seatNames(first), ["greedy", "Player"]);
});

test("a name that is being typed on a result survives someone else's new game", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await eatStepByStep(page, ai);
  await ai.call("end_game");
  await page.getByLabel("Who played?").pressSequentially("Me");
  await ai.call("start_game");
  await page.locator("aside input:focus").waitFor();
  await page.keyboard.type("i\n");

  await eventually(async () => {
    const { people } = await (await fetch(`${url}api/leaderboard`)).json();
    assert.equal(people[0].player, "Mei");
  });
});
