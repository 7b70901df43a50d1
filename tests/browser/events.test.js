// Races, leagues, the daily challenge and ghosts, as the operator and the players meet them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { board, button, copied, eventually, shows } from "../support/browser.js";
import { greedyMove, httpClient } from "../support/mcp.js";
import { arrow, eatStepByStep, PHONE, severalTicks, visit } from "../support/page.js";
import { joinAs, startClass } from "../support/players.js";
import { startRelay } from "../support/relay.js";
import { areInView } from "../support/touch.js";

const link = (page, name) => page.getByRole("link", { name, exact: true });

/** Makes an event with the form, and returns the link that its QR code holds. */
async function createEvent(teacher, name, ...choices) {
  await link(teacher, "Events").click();
  await teacher.getByLabel("Name").fill(name);
  for (const choice of choices) await button(teacher, choice).click();
  await button(teacher, "Create").click();
  await button(teacher, "Invite players").click();
  await teacher.getByRole("img", { name: "Scan to join" }).waitFor();
  return copied(teacher, "Copy the join link");
}

/** Opens an event's link on a phone, and joins there. */
async function joinOnPhone(t, eventLink, name) {
  const phone = await visit(t, eventLink, PHONE);
  await phone.getByLabel("Your name").fill(name);
  await button(phone, "Join").tap();
  return phone;
}

test("a teacher makes a race, a student plays it on a phone, and it ends on a podium", async (t) => {
  const teacher = await visit(t, (await startClass(t)).link);
  const eventLink = await createEvent(teacher, "七班 Race", "1", "10 min", "By hand");
  assert.match(await teacher.getByRole("timer").innerText(), /^(10:00|9:\d\d)$/);

  const phone = await joinOnPhone(t, eventLink, "=1+1");
  await button(phone, "Play (1 left)").tap();
  await phone.getByText("Steer to start").first().waitFor();
  await severalTicks(phone);
  assert.equal((await board(phone)).turn, 0);
  await teacher.locator(".boards bdi", { hasText: "=1+1" }).waitFor();
  await button(phone, "Up").tap();
  await shows(phone, { status: "over" });
  await phone.getByText("You have used all your attempts.").waitFor();
  await areInView(phone, phone.getByText("No. 1 of 1"), link(phone, "Standings"));

  await button(teacher, "Close the event").click();
  await button(teacher, "Close it for good").click();
  await teacher.locator(".podium", { hasText: "=1+1" }).waitFor();
  const [download] = await Promise.all([teacher.waitForEvent("download"), link(teacher, "CSV").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /^\ufeffplace,.*\r\n1,'=1\+1,/);
  await teacher.locator(".podium a").click();
  await shows(teacher, { phase: "replay" });
});

test("an attempt is not given up by accident, and the close leads to its standings", async (t) => {
  const teacher = await visit(t, (await startClass(t)).link);
  const phone = await joinOnPhone(t, await createEvent(teacher, "Sprint"), "Amy");
  await button(phone, "Play (3 left)").tap();
  await phone.getByText("Steer to start").first().waitFor();
  await button(phone, "New game").tap();
  await phone.getByRole("alertdialog", { name: /^End this attempt/ }).waitFor();
  await button(phone, "Cancel").tap();
  await link(phone, "sprint").tap();
  await link(phone, "Resume").tap();
  await shows(phone, { status: "running", turn: 0 });

  await button(teacher, "Close the event").click();
  await button(teacher, "Close it for good").click();
  await areInView(phone, phone.getByText("No. 1 of 1"), link(phone, "Standings"));
});

test("a rival who does not come is shown on the projector, and forfeits", async (t) => {
  const { link: operatorLink, joinLink, url } = await startClass(t);
  const teacher = await visit(t, operatorLink);
  const eventLink = await createEvent(teacher, "Cup", "League", "15 s");
  const [amy, ben] = await Promise.all(["Amy", "Ben"].map((it) => joinOnPhone(t, eventLink, it)));
  for (const phone of [amy, ben]) await button(phone, "Enter").tap();
  for (const phone of [amy, ben]) await button(phone, "Withdraw").waitFor();
  await ben.close();
  const latecomer = await joinAs(t, joinLink, "Cy");
  await button(teacher, "Start the league").click();

  await teacher.locator(".table li", { hasText: "Ben" }).getByText("in a duel").waitFor();
  await latecomer.goto(`${url}?event=cup`);
  await latecomer.getByText("takes no more entries").waitFor();
  await amy.getByRole("heading", { name: /^You win/ }).waitFor();
  await amy.getByText("Your rival has forfeited, so you win. You have no more duels.").waitFor();
});

test("the form says why an event cannot be made", async (t) => {
  const page = await visit(t, `${(await startRelay(t)).url}?view=events`, PHONE);
  await page.getByLabel("Name").fill("7/B");
  await button(page, "Create").tap();
  await page.getByRole("alert").getByText("letters, digits").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a league brings a player's page to their duel, from whichever screen it shows", async (t) => {
  const { link: operatorLink, joinLink } = await startClass(t);
  const teacher = await visit(t, operatorLink);
  const eventLink = await createEvent(teacher, "Cup", "League");
  const phones = await Promise.all(["Amy", "小明"].map((name) => joinOnPhone(t, eventLink, name)));
  for (const phone of phones) await button(phone, "Enter").tap();
  for (const phone of phones) await button(phone, "Withdraw").waitFor();
  await link(phones[1], "Rankings").tap();

  await button(teacher, "Start the league").click();
  await Promise.all(phones.map((phone) => shows(phone, { status: "running" })));
  await Promise.all(phones.map((phone) => areInView(phone, button(phone, "Down"))));
  await Promise.all(phones.map((phone) => phone.getByText("This counts as a").waitFor()));
  await teacher.locator(".podium").waitFor();

  const latecomer = await joinAs(t, joinLink, "Ben");
  await link(latecomer, "Events").click();
  await latecomer.getByRole("link", { name: /^Cup/ }).click();
  await latecomer.locator(".podium").waitFor();
  assert.equal(await button(latecomer, "Enter").count(), 0);
});

test("one person alone plays the daily challenge, meets their AI, and copies the result", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  await link(page, "Daily challenge").click();
  await button(page, "Play (3 left)").click();
  await page.getByText("Steer to start").first().waitFor();
  assert.ok(await page.getByRole("switch", { name: "Autopilot" }).isDisabled());
  await page.keyboard.press("ArrowUp");
  await eventually(async () => assert.ok((await board(page)).turn > 0));
  // In the mode without walls the snake would go on for ever.
  const ai = await httpClient(t, url);
  await ai.call("end_game");
  await button(page, "Play (2 left)").waitFor();
  const result = await copied(page, "Copy result");
  assert.match(result, /^🐍 Daily challenge \d{4}-\d\d-\d\d · .+\n\d+ points · No\. \d of 4\n/u);

  await ai.call("start_game", { event: "daily", player: "Claude" });
  await page.goto(result.split("\n").at(-1));
  await page.getByText("1-day streak").waitFor();
  await page.getByRole("list", { name: "Standings" }).getByText("Claude").waitFor();
});

test("Beat my game gives a friend the same food, and the first game as a ghost", async (t) => {
  const { url } = await startRelay(t);
  const ai = await httpClient(t, url);
  const page = await visit(t, url);
  const first = await eatStepByStep(page, ai);
  await ai.call("end_game");
  const friend = await visit(t, await copied(page, "Beat my game"));
  await friend.getByText("10 points").waitFor();
  await button(friend, "Play").click();
  await friend.getByText("To beat").waitFor();
  await button(friend, "Step").click();

  const room = new URL(friend.url()).searchParams.get("room") ?? "main";
  let state = await ai.call("get_state", { room });
  while (state.score < 20) {
    await friend.keyboard.press(arrow(greedyMove(state)));
    state = await ai.call("wait_for", { room, turn: state.turn + 1 });
    if (state.turn === first.turn) assert.deepEqual(state.food, first.food);
  }
  await ai.call("end_game", { room });
  await friend.getByText(/^You have beaten/).waitFor();
});

test("after a duel, Beat my game says what there is to beat, and whether it was", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  await button(page, "Hard").click();
  await page.goto(await copied(page, "Beat my game"));
  await page.getByText(/^Lasted \d+ turns/).waitFor();
  await button(page, "Play").click();
  await page.getByText(/^(Not enough to beat|You have beaten)/).waitFor();
});

test("a phone's header keeps the room and the languages in a menu", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, PHONE);
  assert.equal(await page.getByLabel("Room").count(), 0);
  await button(page, "Menu").tap();
  await areInView(page, page.getByLabel("Room"), link(page, "TV"), button(page, "简体中文"));
  await button(page, "简体中文").tap();
  await link(page, "每日挑战").waitFor();
  await page.locator("h1").tap();
  await page.locator("#menu").waitFor({ state: "detached" });
});
