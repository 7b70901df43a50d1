// What scripts/package makes, and the game that each installed package must play.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";

import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import spawn from "cross-spawn";

import { openPage, shows } from "./browser.js";
import { ENV, ROOT, tempFolder } from "./relay.js";

/**
 * Runs a program outside the checkout, and returns what it prints. It must succeed.
 *
 * @param {string[]} command
 * @param {import("node:child_process").SpawnSyncOptions} options
 */
export function run([program, ...args], options = {}) {
  const { status, stdout, stderr, error } = spawn.sync(program, args, {
    cwd: tempFolder(),
    env: ENV,
    ...options,
  });
  assert.equal(status, 0, `${program}: ${error ?? stderr}`);
  return `${stdout}`;
}

/**
 * Packs `binary`, and returns the folder with the packages.
 *
 * @param {string} binary
 * @param {string[]} flags
 */
export function pack(binary, ...flags) {
  const cwd = tempFolder();
  const name = "new folder/packages";
  const env = { ...process.env, SNAKE_MCP_BIN: binary };
  const printed = run([join(ROOT, "scripts/package"), ...flags, name], { cwd, env });
  const files = readdirSync(join(cwd, name)).map((file) => join(cwd, name, file));
  assert.deepEqual(printed.trim().split("\n").sort(), files.sort());
  return join(cwd, name);
}

/**
 * The one file in `folder` whose name fits `pattern`.
 *
 * @param {string} folder
 * @param {RegExp} pattern
 */
export function fileIn(folder, pattern) {
  const names = readdirSync(folder).filter((name) => pattern.test(name));
  assert.equal(names.length, 1, `${pattern} in ${readdirSync(folder)}`);
  return join(folder, names[0]);
}

/**
 * Unpacks and validates a bundle. Returns its folder, its manifest, and the settings that a host makes of it.
 *
 * @param {string} bundle
 * @param {number | string} port What the user has left in the Port field.
 */
export async function installBundle(bundle, port = 0) {
  const mcpb = join(ROOT, "node_modules/.bin/mcpb");
  const home = join(tempFolder(), "扩展 with spaces");
  run([mcpb, "unpack", bundle, home]);
  assert.match(run([mcpb, "validate", home]), /validation passes/);
  const manifest = JSON.parse(readFileSync(join(home, "manifest.json"), "utf8"));
  const host = {
    manifest,
    extensionPath: home,
    systemDirs: {},
    userConfig: { port },
    pathSeparator: sep,
  };
  return { folder: home, manifest, settings: await getMcpConfigForManifest(host) };
}

/**
 * @param {import("./relay.js").Scope} scope
 * @param {import("playwright-core").Browser} browser
 * @param {Awaited<ReturnType<typeof import("./mcp.js").launchedClient>>} ai
 */
export async function playTo100WhileAPageWatches(scope, browser, { call }) {
  const page = await openPage(scope, browser, (await call("start_game")).watch_url);
  await shows(page, { status: "running", score: 0 });

  await call("auto_path_find", { stop_at_score: 100, tick_ms: 5 });
  const { score, end_reason: reason, turn } = await call("wait_for");
  assert.deepEqual({ score, reason }, { score: 100, reason: "target" });
  await shows(page, { status: "over", score: 100, turn });
}
