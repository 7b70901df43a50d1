// A race and a league of 30 people, AIs and bots, on the projector, with a crash in the middle.
import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually } from "../support/browser.js";
import { ai, bot, person, post } from "../support/entrants.js";
import { visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";
import { areInView } from "../support/touch.js";

const NAMES = `张伟 王芳 李娜 刘洋 陈静 杨帆 赵磊 黄敏 周杰 欧阳娜娜 Amy Ben Christopher-Alexander Dana Eve
  Farid Grace Hugo Ines Jo =1+1 Kai Lena Mateo Noor Olga Priya Quinn Rui Sam`.split(/\s+/);
const TOKEN = "the-teachers-token";
const PROJECTOR = { viewport: { width: 1280, height: 720 } };

/** Starts a relay with 30 players, makes the event, and opens it on a projector. */
async function rehearse(t, settings) {
  const args = ["--join-code", "class-7b", "--token", TOKEN];
  let relay = await startRelay(t, { args });
  const { url, port, dataDir } = relay;
  const entrants = [];
  for (const [index, name] of NAMES.entries()) {
    const account = await post(`${url}api/players`, { code: "class-7b", name });
    entrants.push({ id: account.player_id, ...[person, ai, bot][index % 3](t, url, account) });
  }
  await post(`${url}api/events`, settings, TOKEN);
  const get = async (path) => (await fetch(`${url}api/${path}`)).json();
  return {
    entrants,
    get,
    projector: await visit(t, `${url}?event=${settings.name}#token=${TOKEN}`, PROJECTOR),
    report: () => get(`events/${settings.name}`),
    operate: (action) => post(`${url}api/events/${settings.name}/${action}`, {}, TOKEN),
    async crash() {
      await relay.kill();
      relay = await startRelay(t, { args, port, dataDir });
    },
  };
}

/** Checks that all 30 rows are on the screen at once, in letters that a class can read. */
async function showsEveryone(projector) {
  const rows = projector.getByRole("list", { name: "Standings" }).getByRole("listitem");
  await eventually(async () => assert.equal(await rows.count(), NAMES.length));
  await areInView(projector, ...(await rows.all()));
  const size = await rows.first().evaluate((row) => parseFloat(getComputedStyle(row).fontSize));
  assert.ok(size >= 17, `${size}px`);
}

async function endsOnAPodium(projector, { standings }) {
  const podium = projector.locator(".podium bdi");
  await podium.first().waitFor();
  assert.deepEqual(
    await podium.allInnerTexts(),
    standings.slice(0, 3).map(({ name }) => name),
  );
  await showsEveryone(projector);
}

test("a race keeps each attempt once, as it stood", async (t) => {
  const race = { name: "sprint", format: "race", closes_in_s: 3600 };
  const { entrants, projector, report, operate, crash, get } = await rehearse(t, race);
  const states = await Promise.all(entrants.map((entrant) => entrant.startAttempt("sprint")));
  await projector.locator(".boards a").first().waitFor();
  await showsEveryone(projector);

  // Nobody ends their attempt, and the crash comes while most of them are moving.
  let restarted;
  const play = async (entrant, index) => {
    while (states[index].status === "running" && states[index].turn < 20 + 2 * index) {
      states[index] = await entrant.step(states[index]);
      if (states[index].turn === 15) restarted ??= crash();
    }
  };
  await Promise.all(entrants.map(play));
  await restarted;
  await operate("close");

  const closed = await report();
  for (const [index, { id }] of entrants.entries()) {
    const { score, steps, attempts, game_id } = closed.standings.find((it) => it.player_id === id);
    const state = states[index];
    assert.deepEqual([score, steps, attempts, game_id], [state.score, state.turn, 1, state.game_id]);
  }
  assert.equal((await get("games?limit=100")).games.length, NAMES.length);
  await endsOnAPodium(projector, closed);
  await projector.getByRole("list", { name: "Standings" }).getByRole("link").first().click();
  await projector.waitForURL(new RegExp(`replay=${closed.standings[0].game_id}`));
});

test("a league plays every duel once", async (t) => {
  const league = { name: "cup", format: "league", rounds: 2, knockout: 2, max_turns: 12 };
  const { entrants, projector, report, operate, crash, get } = await rehearse(t, league);
  await Promise.all(entrants.map((entrant) => entrant.enter("cup")));
  await showsEveryone(projector);
  await operate("start");
  const playing = Promise.all(entrants.map((entrant) => entrant.playLeague("cup")));

  // Duels with a person keep time, so they are still being played when the first others are over.
  await eventually(async () => {
    const { duels } = (await report()).league;
    assert.ok(duels.some(({ result }) => result) && duels.some(({ result }) => !result));
  });
  await crash();
  await playing;

  const closed = await report();
  const { duels } = closed.league;
  const rounds = duels.filter(({ round }) => round <= 2);
  assert.equal(rounds.length, 30);
  for (const [row, { name, record, score }] of closed.standings.entries()) {
    const own = rounds.filter(({ rows }) => rows.includes(row));
    const wins = own.filter(({ winner }) => winner === row).length;
    const draws = own.filter(({ result }) => result === "draw").length;
    assert.deepEqual([record, score], [[wins, draws, 2 - wins - draws], 3 * wins + draws], name);
  }
  assert.deepEqual(
    duels.filter(({ result }) => !["win", "draw"].includes(result)),
    [],
  );
  const { games } = await get("games?limit=100");
  assert.deepEqual(...[games, duels].map((list) => list.map(({ game_id }) => game_id).sort()));
  await endsOnAPodium(projector, closed);
  await areInView(projector, projector.locator(".bracket"));
});
