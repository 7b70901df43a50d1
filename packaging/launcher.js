#!/usr/bin/env node
// Runs the snake-mcp binary of this platform's package.
import { spawn } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, homedir } from "node:os";
import { dirname, join, sep } from "node:path";
import { isatty } from "node:tty";

const IS_WINDOWS = process.platform === "win32";
const PROGRAM = IS_WINDOWS ? "snake-mcp.exe" : "snake-mcp";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`snake-mcp: ${message}`);
  process.exit(1);
}

/** The folder of this platform's package. */
function findPackage() {
  const name = `snake-mcp-${process.platform}-${process.arch}`;
  try {
    return dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
  } catch {
    return fail(`the package with the binary, ${name}, is missing. Install its file together with this package's.`);
  }
}

function userDataFolder() {
  if (IS_WINDOWS) return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  return process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
}

/**
 * Copies the binary out of npm's cache, and returns the copy's path. The client settings that the
 * binary prints contain its own path, which must stay valid after npm empties its cache.
 *
 * @param {string} folder
 */
function permanentCopy(folder) {
  const { version, binarySha256 } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const copy = join(userDataFolder(), "snake-mcp-bin", `${version}-${binarySha256.slice(0, 8)}`, PROGRAM);
  try {
    if (!existsSync(copy)) {
      // Clients often launch a server twice at once, and neither may run half a file.
      const partial = `${copy}.${process.pid}`;
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(join(folder, PROGRAM), partial);
      renameSync(partial, copy);
    }
  } catch (error) {
    if (existsSync(copy)) return copy;
    console.error(`snake-mcp: running from npm's cache, so settings that it prints will not last. ${error}`);
    return join(folder, PROGRAM);
  }
  return copy;
}

/**
 * @param {string} binary
 * @param {string[]} args
 */
function runAsChild(binary, args) {
  const child = spawn(binary, args, { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    // The terminal already sends these to the child, which would take a forwarded copy for a second Ctrl-C.
    const reachesChild = IS_WINDOWS || (signal === "SIGINT" && isatty(0));
    process.on(signal, () => reachesChild || child.kill(signal));
  }
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
}

const folder = findPackage();
const binary = folder.split(sep).includes("_npx") ? permanentCopy(folder) : join(folder, PROGRAM);
const args = process.argv.slice(2);
// With `execve` the binary replaces this process, so no signal or exit code needs forwarding.
if (process.execve && !IS_WINDOWS) process.execve(binary, [binary, ...args], process.env);
else runAsChild(binary, args);
