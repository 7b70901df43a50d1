// The Windows build, under Wine.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launchChromium, openPage, showsState } from "../support/browser.js";
import { greedyMove } from "../support/mcp.js";
import { fileIn, installBundle, pack, playTo100WhileAPageWatches, run } from "../support/packages.js";
import { stop, tempFolder } from "../support/relay.js";
import { EXE, TARGET, env, onDriveC, wineClient } from "./wine.js";

const browser = await launchChromium();
after(() => browser.close());

const stdio = (t, folder) => wineClient(t, EXE, ["stdio", "--port", "0", "--data-dir", folder]);
const command = (...args) => run(["wine", EXE, ...args], { env });
const position = ({ game_id, turn, snake, food }) => ({ game_id, turn, snake, food });

async function playSteps(ai, count) {
  let state = await ai.call("get_state");
  for (let step = 0; step < count; step++) state = await ai.call("move_step", { direction: greedyMove(state) });
  return state;
}

test("a game over stdio, with a page watching, is kept in the user's own folder", async (t) => {
  await playTo100WhileAPageWatches(t, browser, await wineClient(t, EXE, ["stdio", "--port", "0"]));
  const users = readdirSync(onDriveC("C:\\users"));
  assert.ok(users.some((user) => existsSync(onDriveC(`C:\\users\\${user}\\AppData\\Local\\snake-mcp\\games.sqlite`))));
});

test("the relay passes to a second client, to `serve` and back, while a page watches", async (t) => {
  const folder = "C:\\hand-over";
  const first = await stdio(t, folder);
  const { watch_url: url } = await first.call("start_game", { seed: 1 });
  const [second, page] = [await stdio(t, folder), await openPage(t, browser, url)];
  assert.equal((await playSteps(second, 3)).turn, 3);

  await first.client.close();
  await showsState(page, await playSteps(second, 3));

  const server = spawn("wine", [EXE, "serve", "--port", new URL(url).port, "--data-dir", folder], { env });
  t.after(() => stop(server, "SIGKILL"));
  assert.match(`${await once(server.stdout, "data")}`, new RegExp(new URL(url).origin));
  await showsState(page, await playSteps(second, 3));

  await stop(server, "SIGKILL");
  const last = await playSteps(second, 3);
  assert.deepEqual([last.turn, last.watch_url], [12, url]);
  await showsState(page, last);
});

test("a kill loses no move that was reported", async (t) => {
  let last;
  for (let round = 0; round < 3; round++) {
    const ai = await stdio(t, "C:\\killed");
    if (last) assert.deepEqual(position(await ai.call("get_state")), position(last));
    else await ai.call("start_game", { seed: 1 });
    last = await playSteps(ai, 20);
    const gone = new Promise((done) => (ai.client.onclose = done));
    process.kill(ai.client.transport.pid, "SIGKILL");
    await gone;
  }
  assert.equal(last.turn, 60);
});

test("a data folder with spaces and Chinese in its name is used, printed, backed up and restored", async (t) => {
  const [folder, backup] = ["C:\\用户 李\\贪吃蛇 games", "C:\\用户 李\\备份 1.sqlite"];
  const { snake } = JSON.parse(command("config", "claude-desktop", "--data-dir", folder)).mcpServers;
  assert.deepEqual(snake.args, ["stdio", "--data-dir", folder]);
  const ai = await wineClient(t, snake.command, [...snake.args, "--port", "0"]);
  await ai.call("start_game", { player: "李雷", seed: 1 });
  const saved = await playSteps(ai, 5);
  assert.equal(readFileSync(onDriveC(`${folder}\\games.sqlite`), "latin1").slice(0, 6), "SQLite");
  assert.match(command("games", "list", "--data-dir", folder), new RegExp(`${saved.game_id}.*李雷`));

  command("games", "backup", backup, "--data-dir", folder);
  await playSteps(ai, 5);
  command("games", "restore", backup, "--data-dir", folder);
  assert.deepEqual(position(await ai.call("get_state")), position(saved));
});

test("the archives, the bundle and npm's package each play to 100", async (t) => {
  const [packages, home] = [pack(EXE, "--target", TARGET), tempFolder()];
  run(["python3", "-m", "zipfile", "--extract", fileIn(packages, /windows-x86_64\.zip$/), "zip"], { cwd: home });
  run(["tar", "-xzf", fileIn(packages, /windows-x86_64\.tar\.gz$/), "--one-top-level=tar"], { cwd: home });
  run(["npm", "install", "--offline", "--force", "--prefix", home, fileIn(packages, /win32-x64.*\.tgz$/)]);
  const { manifest, settings } = await installBundle(fileIn(packages, /windows-x86_64\.mcpb$/));
  assert.deepEqual(manifest.compatibility.platforms, ["win32"]);

  const folders = [...["zip", "tar"].map((it) => fileIn(join(home, it), /^snake-mcp/)), join(home, "node_modules/snake-mcp-win32-x64")];
  const programs = [settings.command, ...folders.map((folder) => join(folder, "snake-mcp.exe"))];
  for (const [index, program] of programs.entries()) {
    const ai = await wineClient(t, program, [...settings.args, "--data-dir", `C:\\package ${index}`]);
    await playTo100WhileAPageWatches(t, browser, ai);
  }
});
