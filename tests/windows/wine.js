// A Wine of its own for one test file, and the Windows build in it.
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { after } from "node:test";

import { launchedClient } from "../support/mcp.js";
import { run } from "../support/packages.js";
import { ENV, ROOT, tempFolder } from "../support/relay.js";

export const TARGET = "x86_64-pc-windows-gnu";
export const EXE = resolve(ROOT, process.env.SNAKE_MCP_EXE ?? `target/${TARGET}/debug/snake-mcp.exe`);

const prefix = tempFolder();
// Wine reads file names by the locale. The overrides stop it from offering to download Mono and Gecko.
export const env = { ...ENV, WINEPREFIX: prefix, WINEDEBUG: "-all", LC_ALL: "C.UTF-8", WINEDLLOVERRIDES: "mscoree,mshtml=" };

// With no pipes, which the services that it starts would hold open.
const quietly = { env, stdio: "ignore" };
run(["wineserver", "--persistent"], quietly);
after(() => spawnSync("wineserver", ["--kill"], quietly));
run(["wine", "wineboot", "--init"], quietly);
const library = join(prefix, "drive_c/windows/system32/bcryptprimitives.dll");
run(["x86_64-w64-mingw32-gcc", "-Wall", "-Wextra", "-Werror", "-shared", "-o", library, join(import.meta.dirname, "random.c")]);

/** A path of Wine's drive C:, as this system sees it. */
export function onDriveC(path) {
  return join(prefix, "drive_c", path.slice(3).replaceAll("\\", "/"));
}

/** Launches a Windows program as an MCP server. */
export function wineClient(scope, program, args) {
  return launchedClient(scope, { command: "wine", args: [program, ...args], env });
}
