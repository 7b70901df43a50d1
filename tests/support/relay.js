// Runs the real binary, on a port and in a data folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

/** @typedef {{ after(cleanUp: () => unknown): void }} Scope A test, or anything that cleans up. */

export const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = resolve(ROOT, process.env.SNAKE_MCP_BIN ?? "target/debug/snake-mcp");

/** The environment, less any setting that would change how a relay behaves. */
export const ENV = /** @type {Record<string, string>} */ (
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !name.startsWith("SNAKE_MCP_") || name === "SNAKE_MCP_PAGE_DIR",
    ),
  )
);

// Temporary folders are removed at exit, when no process is left to write to them.
const scratch = mkdtempSync(join(tmpdir(), "snake-mcp-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

export function tempFolder() {
  return mkdtempSync(join(scratch, "t"));
}

/** A port that was free a moment ago, for a program that cannot be given port 0. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/**
 * @param {import("node:child_process").ChildProcess} child
 * @param {NodeJS.Signals} signal
 */
export async function stop(child, signal = "SIGTERM") {
  if (child.pid && child.exitCode === null && child.signalCode === null) {
    child.kill(signal);
    await once(child, "exit");
  }
}

/**
 * Runs `snake-mcp serve`. `link` is the first link that it prints, and `url` is that link without its token.
 *
 * @param {Scope} scope
 * @param {{ args?: string[], port?: number | string, dataDir?: string, env?: Record<string, string> }} options
 */
export async function startRelay(
  scope,
  { args = [], port = 0, dataDir = tempFolder(), env = {} } = {},
) {
  const child = spawn(BINARY, ["serve", "--port", `${port}`, "--data-dir", dataDir, ...args], {
    env: { ...ENV, ...env },
  });
  scope.after(() => stop(child));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  /** @type {string} */
  const link = await new Promise((found, failed) => {
    child.on("error", failed).on("close", () => failed(new Error(`the relay exited: ${log}`)));
    createInterface(child.stdout).on("line", (line) =>
      line.match(/https?:\/\/\S+/)?.forEach(found),
    );
  });
  const url = new URL("./", link).href;
  const kill = () => stop(child, "SIGKILL");
  return { link, url, port: new URL(url).port, dataDir, kill, log: () => log };
}
