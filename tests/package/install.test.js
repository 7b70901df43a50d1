// What scripts/package makes, installed outside the checkout and used as a person would use it.
// SNAKE_MCP_PACKAGES names a folder of packages to test, in place of new ones.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, cpSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { after, test } from "node:test";

import crossSpawn from "cross-spawn";

import { launchChromium } from "../support/browser.js";
import { launchedClient } from "../support/mcp.js";
import { fileIn, installBundle, pack, playTo100WhileAPageWatches, run } from "../support/packages.js";
import { BINARY, ENV, ROOT, stop, tempFolder } from "../support/relay.js";

const IS_WINDOWS = process.platform === "win32";
const PROGRAM = IS_WINDOWS ? "snake-mcp.exe" : "snake-mcp";
const STDIO = ["stdio", "--port", "0"];

const packages = resolve(process.env.SNAKE_MCP_PACKAGES ?? pack(BINARY));
const launcher = fileIn(packages, /^snake-mcp-\d.*\.tgz$/);
const binaryPackage = fileIn(packages, /^snake-mcp-\D.*\.tgz$/);
const browser = await launchChromium();
after(() => browser.close());

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** The environment of a new user, who has no checkout, and whose npm has an empty cache and asks no registry. */
function newUser() {
  const home = join(tempFolder(), "用户 home");
  const folders = { HOME: home, XDG_DATA_HOME: join(home, "data"), LOCALAPPDATA: join(home, "data") };
  const npm = { npm_config_cache: join(home, "npm cache"), npm_config_prefix: join(home, "npm"), npm_config_offline: "true" };
  return { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot ?? "", SNAKE_MCP_DATA_DIR: tempFolder(), ...folders, ...npm };
}

/** Runs `npm install --global`. Returns the command, and the launcher's own folder. */
function installGlobally(env, ...files) {
  run(["npm", "install", "--global", ...files], { env });
  const bin = IS_WINDOWS ? "" : "bin";
  const lib = IS_WINDOWS ? "" : "lib";
  return { command: join(env.npm_config_prefix, bin, "snake-mcp"), folder: join(env.npm_config_prefix, lib, "node_modules/snake-mcp") };
}

test("the archive holds one binary, which serves the page and plays to 100", async (t) => {
  const home = tempFolder();
  cpSync(fileIn(packages, /\.tar\.gz$/), join(home, "archive"));
  run(["tar", "-xzf", "archive", "--strip-components=1"], { cwd: home });
  assert.deepEqual(readdirSync(home).sort(), ["LICENSE", "archive", PROGRAM]);

  const ai = await launchedClient(t, { command: join(home, PROGRAM), args: STDIO, env: newUser() });
  await playTo100WhileAPageWatches(t, browser, ai);
});

test("the bundle is valid, describes its server truly, and plays to 100", async (t) => {
  const { manifest, settings } = await installBundle(fileIn(packages, /\.mcpb$/));
  const ai = await launchedClient(t, { ...settings, env: newUser() });
  const { tools } = await ai.client.listTools();
  assert.deepEqual(
    manifest.tools,
    tools.map(({ name, title }) => ({ name, description: title })),
  );
  assert.equal(manifest.version, ai.client.getServerVersion().version);
  assert.deepEqual(manifest.compatibility.platforms, [process.platform]);
  await playTo100WhileAPageWatches(t, browser, ai);
});

test("the bundle starts with an empty Port, and when its host has unpacked it without the run bit", async (t) => {
  const env = newUser();
  // With a relay to join, the bundle never listens on the default port, which may be someone else's.
  const first = await installBundle(fileIn(packages, /\.mcpb$/));
  const started = await (await launchedClient(t, { ...first.settings, env })).call("start_game");

  const { folder, settings } = await installBundle(fileIn(packages, /\.mcpb$/), "");
  chmodSync(join(folder, PROGRAM), 0o644);
  const ai = await launchedClient(t, { ...settings, env });
  assert.equal((await ai.call("get_state")).game_id, started.game_id);
});

test("npm installs a command with no script, which plays to 100 as server.json launches it", async (t) => {
  const env = newUser();
  const { command, folder } = installGlobally(env, launcher, binaryPackage);
  const own = readJson(folder, "package.json");
  const binary = readJson(`${folder}-${process.platform}-${process.arch}`, "package.json");
  assert.deepEqual([own.scripts, binary.scripts], [undefined, undefined]);
  assert.equal(own.optionalDependencies[binary.name], binary.version);

  const server = readJson(packages, "server.json");
  const [npm, ...bundles] = server.packages;
  assert.deepEqual([server.name, npm.identifier, npm.version], [own.mcpName, own.name, own.version]);
  const bundle = fileIn(packages, /\.mcpb$/);
  assert.deepEqual(
    bundles.map(({ identifier, fileSha256 }) => [basename(identifier), fileSha256]),
    [[basename(bundle), createHash("sha256").update(readFileSync(bundle)).digest("hex")]],
  );
  const args = npm.packageArguments.map(({ value }) => value);
  await playTo100WhileAPageWatches(t, browser, await launchedClient(t, { command, args, env: { ...env, SNAKE_MCP_PORT: "0" } }));
});

test("settings that are printed under npx, by `config` or for the page, outlive npm's cache", async (t) => {
  const env = newUser();
  const npx = ["--yes", "--package", launcher, "--package", binaryPackage, "snake-mcp"];
  const { snake } = JSON.parse(run(["npx", ...npx, "config", "cursor"], { env })).mcpServers;
  const first = await launchedClient(t, { command: "npx", args: [...npx, ...STDIO], env });
  const info = await (await fetch(new URL("api/info", (await first.call("get_state")).watch_url))).json();
  assert.equal(info.command, snake.command);
  await first.client.close();

  rmSync(env.npm_config_cache, { recursive: true, maxRetries: 5 });
  await playTo100WhileAPageWatches(t, browser, await launchedClient(t, { ...snake, env: { ...env, SNAKE_MCP_PORT: "0" } }));
});

test("the launcher passes on the exit code and the signals, with or without Node's execve", async (t) => {
  const env = newUser();
  const script = join(installGlobally(env, launcher, binaryPackage).folder, "launcher.js");
  for (const node of [[], ["--import", "data:text/javascript,delete process.execve"]]) {
    const launch = (...args) => spawn(process.execPath, [...node, script, ...args], { env, stdio: ["ignore", "pipe", "ignore"] });
    assert.deepEqual(await once(launch("--no-such-flag"), "exit"), [2, null]);

    // Windows has no signal that one program can send to another. On macOS, SIGHUP needs a terminal.
    const signals = { linux: ["SIGINT", "SIGTERM", "SIGHUP"], darwin: ["SIGINT", "SIGTERM"], win32: [] };
    for (const signal of signals[process.platform]) {
      const relay = launch("serve", "--port", "0");
      t.after(() => stop(relay));
      await once(relay.stdout, "data");
      assert.ok(readdirSync(env.SNAKE_MCP_DATA_DIR).includes("relay.json"));
      relay.kill(signal);
      assert.deepEqual(await once(relay, "exit"), [0, null], signal);
      assert.ok(!readdirSync(env.SNAKE_MCP_DATA_DIR).includes("relay.json"), `${signal} stops it in good order`);
    }
  }
});

test("the launcher alone names the package that it lacks", () => {
  const env = newUser();
  const { status, stderr } = crossSpawn.sync(installGlobally(env, launcher).command, ["--version"], { env });
  assert.equal(status, 1);
  assert.match(`${stderr}`, new RegExp(`snake-mcp-${process.platform}-${process.arch}, is missing`));
});

test("a target that has no packages is refused before it is built", () => {
  const { status, stderr } = crossSpawn.sync("bash", [join(ROOT, "scripts/package"), "--target", "windows"], { env: ENV });
  assert.equal(status, 1);
  assert.match(`${stderr}`, /windows-x86_64, and not for windows/);
});
