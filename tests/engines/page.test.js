// The page's main jobs, in the engines of Firefox and Safari.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";

import { Key } from "selenium-webdriver";

import { eventually } from "../support/browser.js";
import { hitTheWall } from "../support/games.js";
import { greedyMove, httpClient } from "../support/mcp.js";
import { ROOT, startRelay } from "../support/relay.js";
import { ENGINES, pageIn } from "./engines.js";

const arrow = (direction) => Key[`ARROW_${direction.toUpperCase()}`];

/** Runs in the page. The number of a canvas's pixels that are plainly green. */
function greenPixels(selector) {
  const canvas = document.querySelector(selector);
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && data[at + 1] > red + 60).length;
}

for (const [name, launch] of Object.entries(ENGINES)) {
  describe(name, () => {
    let page;
    const cleanUps = [];
    before(
      async () => (page = pageIn(await launch({ after: (cleanUp) => cleanUps.unshift(cleanUp) }))),
    );
    afterEach(async () => assert.deepEqual(await page.read(() => window.faults), []));
    after(async () => {
      for (const cleanUp of cleanUps) await cleanUp();
    });

    async function visit(t, address = "") {
      const relay = await startRelay(t);
      await page.open(relay.url + address);
      return { relay, ai: await httpClient(t, relay.url) };
    }

    test("a person eats by keys, runs into the wall by the page's clock, and keeps the score", async (t) => {
      const { relay, ai } = await visit(t);
      await page.click("Step");
      await page.click("New game");
      await page.shows({ status: "running", turn: 0 });
      let state = await ai.call("get_state");
      while (state.score === 0) {
        await page.press(arrow(greedyMove(state)));
        state = await ai.call("wait_for", { turn: state.turn + 1 });
      }
      await page.click("Fast");
      const end = await ai.call("wait_for");
      assert.equal(end.end_reason, "wall");
      await page.says(/Hit the wall/);
      await page.open(relay.url);
      await page.shows({ status: "over", turn: end.turn });
      assert.equal(
        await page.read(() => document.querySelector(".best dd").innerText),
        `${end.score}`,
      );
    });

    test("an AI's game to 100 is drawn, with its calls, and replayed", async (t) => {
      const { relay, ai } = await visit(t);
      await ai.call("auto_path_find", { stop_at_score: 100, tick_ms: 5 });
      const { turn, game_id } = await ai.call("wait_for");
      await page.shows({ status: "over", score: 100, turn });
      await eventually(async () => assert.ok((await page.read(greenPixels, "#board")) > 2000));
      await page.click("MCP traffic");
      await page.says(/auto_path_find/);

      await page.open(`${relay.url}?replay=${game_id}&turn=5`);
      await page.shows({ phase: "replay", turn: 5 });
      await page.press(Key.END);
      await page.shows({ turn, score: 100 });
    });

    test("an exported file is played again by the same rules", async (t) => {
      await visit(t, "?view=games");
      const file = join(ROOT, "shared/tests/fixtures/arena-v1.json");
      await page.fill("[type=file]", file);
      await page.click("Last turn");
      const { turn, score } = JSON.parse(readFileSync(file, "utf8")).result;
      await page.shows({ status: "over", turn, score });
    });

    test("a duel is played to its end, and shows in Chinese", async (t) => {
      const { ai } = await visit(t);
      await page.click("Easy");
      await page.shows({ status: "running" });
      const { turn } = await ai.call("wait_for");
      await page.shows({ status: "over", turn });
      await page.click("简体");
      await page.says(/排行/);
    });

    test("the worker reviews a replay", async (t) => {
      const { relay, ai } = await visit(t);
      const { game_id } = await hitTheWall(ai);
      await page.open(`${relay.url}?replay=${game_id}`);
      await page.says(/One wrong step/);
    });

    test("the wall draws a live room", async (t) => {
      const { ai } = await visit(t, "?view=live");
      await ai.call("move_step", { room: "教室", direction: "down", note: "向下" });
      await page.says(/向下/);
      await eventually(async () =>
        assert.ok((await page.read(greenPixels, '[data-room="教室"] canvas')) > 200),
      );
    });

    test("the board has its colour in both themes, on the game page and the wall", async (t) => {
      const { relay, ai } = await visit(t);
      await ai.call("start_game");
      const colourOf = (selector) =>
        getComputedStyle(document.querySelector(selector)).backgroundColor;
      for (const [theme, colour] of [
        ["dark", "rgb(16, 27, 25)"],
        ["light", "rgb(252, 254, 252)"],
      ]) {
        // The game page takes its theme from the wall that this tab last showed.
        for (const [address, board] of [
          [`?view=live&theme=${theme}`, "[data-room] canvas"],
          ["", "#board"],
        ]) {
          await page.open(relay.url + address);
          await eventually(async () => assert.equal(await page.read(colourOf, board), colour));
        }
      }
    });

    test("Share is closed until it is pressed, and Escape closes it", async (t) => {
      await visit(t);
      const isOpen = () => page.read(() => document.body.innerText.includes("<iframe"));
      assert.equal(await isOpen(), false);
      await page.click("Share");
      await eventually(async () => assert.ok(await isOpen()));
      await page.press(Key.ESCAPE);
      await eventually(async () => assert.equal(await isOpen(), false));
    });

    test("the page says that the relay has gone, and comes back with it", async (t) => {
      const { relay, ai } = await visit(t);
      await ai.call("move_step", { direction: "down" });
      await page.shows({ turn: 1 });
      await relay.kill();
      await page.shows({ phase: "offline" });
      const { url } = await startRelay(t, relay);
      await (await httpClient(t, url)).call("move_step", { direction: "down" });
      await page.shows({ status: "running", turn: 2 });
    });
  });
}
