// Packs one binary in every form, and prints the files' paths. Given only a target, it checks that the target has packages.
// usage: node pack.js TARGET [BINARY FOLDER]
import { execFileSync, execSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { zipSync } from "fflate";

import { DESCRIPTION, PLATFORMS, REGISTRY_NAME, ROOT, VERSION, sha256, writeJson } from "./release.js";

const [target, binary, out] = process.argv.slice(2);
const platform = PLATFORMS.find(({ targets }) => targets.test(target));
if (!platform) {
  console.error(`error: there are packages for ${PLATFORMS.map(({ label }) => label).join(", ")}, and not for ${target}.`);
  process.exit(1);
}
if (!binary) process.exit(0);
const { label, os, cpu } = platform;
const name = `snake-mcp-${VERSION}-${label}`;
const program = os === "win32" ? "snake-mcp.exe" : "snake-mcp";

const scratch = mkdtempSync(join(tmpdir(), "snake-mcp-package-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/**
 * Makes a folder that holds the licence and one program, and returns its path.
 *
 * @param {string} folderName
 */
function stage(folderName, source = binary, fileName = program) {
  const folder = join(scratch, folderName);
  mkdirSync(folder);
  copyFileSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  copyFileSync(source, join(folder, fileName));
  chmodSync(join(folder, fileName), 0o755);
  return folder;
}

/** @param {string} folder */
function tarArchive(folder) {
  // tar runs in `out`, because GNU tar reads a drive letter in the archive's path as a host name.
  // `--numeric-owner` keeps the builder's user name out of the archive.
  execFileSync("tar", ["--numeric-owner", "-czf", `${name}.tar.gz`, "-C", scratch, basename(folder)], { cwd: out });
  return join(out, `${name}.tar.gz`);
}

/** @param {string} folder */
function zipArchive(folder) {
  const files = readdirSync(folder).map((file) => [`${name}/${file}`, readFileSync(join(folder, file))]);
  writeFileSync(join(out, `${name}.zip`), zipSync(Object.fromEntries(files)));
  return join(out, `${name}.zip`);
}

/**
 * A launch command that first makes the program executable, since some hosts unpack a bundle without its file modes.
 *
 * @param {{ command: string, args: string[] }} launch
 */
function withRunBit({ command, args }) {
  const script = '[ -x "$0" ] || command -p chmod u+x "$0"; exec "$0" "$@"';
  return { command: "/bin/sh", args: ["-c", script, command, ...args] };
}

function bundle() {
  const folder = stage("bundle");
  const file = join(out, `${name}.mcpb`);
  const template = readFileSync(join(ROOT, "packaging/manifest.json"), "utf8").replaceAll("@PROGRAM@", program);
  const releaseFields = { version: VERSION, description: DESCRIPTION, compatibility: { platforms: [os] } };
  const manifest = { ...JSON.parse(template), ...releaseFields };
  if (os !== "win32") manifest.server.mcp_config = withRunBit(manifest.server.mcp_config);
  writeJson(join(folder, "manifest.json"), manifest);
  copyFileSync(join(ROOT, "packaging/icon.png"), join(folder, "icon.png"));
  // `mcpb pack` validates the manifest before it packs.
  const mcpb = join(ROOT, "node_modules/@anthropic-ai/mcpb/dist/cli/cli.js");
  execFileSync(process.execPath, [mcpb, "pack", folder, file], { stdio: ["ignore", 2, 2] });
  return file;
}

/**
 * @param {string} folder
 * @param {{ name: string } & Record<string, unknown>} manifest
 */
function npmPackage(folder, { name, ...fields }) {
  writeJson(join(folder, "package.json"), { name, version: VERSION, license: "MIT", ...fields });
  // This needs a shell, because on Windows npm is a script.
  execSync("npm pack --silent", { cwd: folder, env: { ...process.env, npm_config_pack_destination: out } });
  return join(out, `${name}-${VERSION}.tgz`);
}

function npmBinary() {
  return npmPackage(stage("npm-binary"), {
    name: `snake-mcp-${os}-${cpu}`,
    description: `The snake-mcp binary for ${label}`,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true,
    binarySha256: sha256(binary),
  });
}

function npmLauncher() {
  return npmPackage(stage("npm-launcher", join(ROOT, "packaging/launcher.js"), "launcher.js"), {
    name: "snake-mcp",
    description: DESCRIPTION,
    mcpName: REGISTRY_NAME,
    type: "module",
    bin: { "snake-mcp": "launcher.js" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(PLATFORMS.map(({ os, cpu }) => [`snake-mcp-${os}-${cpu}`, VERSION])),
  });
}

const archived = stage(name);
const files = [tarArchive(archived), bundle(), npmBinary(), npmLauncher()];
if (os === "win32") files.push(zipArchive(archived));
console.log(files.join("\n"));
