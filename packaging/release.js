// What every package of a release shares: its version, its names and its platforms.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/**
 * @typedef {object} Platform
 * @property {RegExp} targets The Rust targets that run on it.
 * @property {string} label Its name in the file names of archives and bundles.
 * @property {string} os Its `process.platform` in Node.
 * @property {string} cpu Its `process.arch` in Node.
 */

export const ROOT = resolve(import.meta.dirname, "..");
export const VERSION = readFileSync(join(ROOT, "Cargo.toml"), "utf8").match(/^version = "(.+)"/m)?.[1];
export const DESCRIPTION = "Snake in the browser that a person can play, any AI can drive, and a crowd can watch live";

/** GitHub Actions sets this variable. The fallback is a placeholder, because the project has no public repository. */
export const REPOSITORY = process.env.GITHUB_REPOSITORY || "OWNER/snake-mcp";
/** The server's name in the MCP registry, which gives each GitHub account a namespace. */
export const REGISTRY_NAME = `io.github.${REPOSITORY}`;

/** @type {Platform[]} */
export const PLATFORMS = [
  { targets: /^x86_64-unknown-linux-/, label: "linux-x86_64", os: "linux", cpu: "x64" },
  { targets: /^aarch64-unknown-linux-/, label: "linux-aarch64", os: "linux", cpu: "arm64" },
  { targets: /^x86_64-apple-darwin$/, label: "macos-x86_64", os: "darwin", cpu: "x64" },
  { targets: /^aarch64-apple-darwin$/, label: "macos-arm64", os: "darwin", cpu: "arm64" },
  { targets: /^x86_64-pc-windows-/, label: "windows-x86_64", os: "win32", cpu: "x64" },
];

/** @param {string} file */
export function sha256(file) {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

/**
 * @param {string} file
 * @param {unknown} value
 */
export function writeJson(file, value) {
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}
