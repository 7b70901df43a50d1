// Games that several tests of the page start from.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { BINARY } from "./relay.js";

/** @import { Page } from "playwright-core" */
/** @typedef {Awaited<ReturnType<typeof import("./mcp.js").httpClient>>} Ai */

/**
 * A seed for tests that play fixed moves. Its first food lies away from their paths: at (9,7) on
 * 20×20, and at (30,14) on 40×40. Random food could stop a `move_path`, or make the snake grow.
 */
export const CLEAR_PATH_SEED = 1;

/**
 * Plays up into the wall, which is one wrong step on turn 5. Each move's note names its turn.
 *
 * @param {Ai} ai
 */
export async function hitTheWall(ai) {
  let state = await ai.call("start_game", { seed: CLEAR_PATH_SEED, player: "Ada" });
  for (let turn = 0; turn <= 5; turn++) {
    state = await ai.call("move_step", { direction: "up", note: `chosen on turn ${turn}` });
  }
  assert.equal(state.end_reason, "wall");
  return state;
}

/**
 * The puzzle of this number, as the terminal prints it.
 *
 * @param {string} number
 */
export function puzzle(number) {
  return JSON.parse(
    execFileSync(BINARY, ["puzzles", "--seed", number, "--count", "1", "--json"], {
      encoding: "utf8",
    }),
  ).puzzles[0];
}

/**
 * Opens a game's file in a page that shows the list of games.
 *
 * @param {Page} page
 * @param {string | Buffer} content
 */
export function openFile(page, content) {
  const file = { name: "game.json", mimeType: "application/json", buffer: Buffer.from(content) };
  return page.locator("[type=file]").setInputFiles(file);
}

/**
 * Fetches a game's export, as the page's Export link does.
 *
 * @param {string} relayUrl
 * @param {string} gameId
 */
export async function exportOf(relayUrl, gameId) {
  return (await fetch(`${relayUrl}api/games/${gameId}`)).text();
}
