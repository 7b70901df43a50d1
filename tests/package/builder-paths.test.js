// Neither the page nor a package tells whose machine built it.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { fileIn, installBundle, run } from "../support/packages.js";
import { ENV, ROOT, startRelay, tempFolder } from "../support/relay.js";

const SYSROOT = run(["rustc", "--print", "sysroot"]).trim();

/**
 * @param {Buffer} bytes
 * @param {string[]} folders
 * @param {string} label
 */
function assertNamesNone(bytes, folders, label) {
  for (const folder of folders) assert.ok(!bytes.includes(`${folder}/`), `${label} names ${folder}`);
}

/**
 * @param {string} root
 * @param {Record<string, string>} files
 */
function writeFiles(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

/**
 * A checkout with the real packaging scripts, around a program that builds in a second. The program
 * prints the source paths of a dependency and of generated code, which is where real paths leak.
 *
 * @param {string} home
 */
function miniatureCheckout(home) {
  const checkout = join(home, "projects/snake");
  const dependency = join(home, ".cargo/registry/src/dependency");
  writeFiles(dependency, {
    "Cargo.toml": '[package]\nname = "dependency"\nversion = "1.0.0"\nedition = "2024"\n',
    "src/lib.rs": "pub const SOURCE: &str = file!();",
  });
  writeFiles(checkout, {
    "Cargo.toml": `[package]\nname = "snake-mcp"\nversion = "0.1.0"\nedition = "2024"
      [dependencies]\ndependency.path = '${dependency}'
      [profile.dist]\ninherits = "release"\nstrip = true\n`,
    "build.rs": 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "file!()").unwrap() }',
    "src/main.rs": 'fn main() { println!("{} {}", dependency::SOURCE, include!(concat!(env!("OUT_DIR"), "/made.rs"))) }',
  });
  for (const name of ["scripts", "packaging", "LICENSE", "package.json", "package-lock.json"]) {
    cpSync(join(ROOT, name), join(checkout, name), { recursive: true });
  }
  // Brings the real modules up to date, so that the copied script does not install over them.
  run([join(ROOT, "scripts/toolchain"), "package"], { env: process.env });
  symlinkSync(join(ROOT, "node_modules"), join(checkout, "node_modules"));
  return checkout;
}

test("the page's programs name no folder of the builder's", async (t) => {
  const { url } = await startRelay(t);
  const folders = [homedir(), process.env.CARGO_HOME ?? join(homedir(), ".cargo"), ROOT, SYSROOT];
  for (const address of [url, `${url}?view=live`]) {
    const [program] = (await (await fetch(address)).text()).match(/[\w-]+\.wasm/);
    const wasm = Buffer.from(await (await fetch(new URL(program, url))).arrayBuffer());
    assert.ok(wasm.includes("cargo/registry/src/"), `${program} has source paths to hide`);
    assertNamesNone(wasm, folders, program);
  }
});

test("the binary in each package names no folder of the builder's, nor the archive its user", async () => {
  const home = join(tempFolder(), "Ada Lovelace");
  const checkout = miniatureCheckout(home);
  const env = {
    ...ENV,
    HOME: home,
    CARGO_HOME: join(home, ".cargo"),
    CARGO_TARGET_DIR: join(checkout, "target"),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
    SNAKE_MCP_CACHE: run(["bash", "-c", 'source "$0" && echo "$cache"', join(ROOT, "scripts/lib.sh")], { env: process.env }).trim(),
  };
  run(["cargo", "generate-lockfile", "--offline"], { cwd: checkout, env });
  run([join(checkout, "scripts/package")], { env });

  const packages = join(checkout, "target/packages");
  const archive = fileIn(packages, /\.tar\.gz$/);
  const folders = [(await installBundle(fileIn(packages, /\.mcpb$/))).folder];
  for (const file of [archive, fileIn(packages, /^snake-mcp-\D.*\.tgz$/)]) {
    const folder = tempFolder();
    run(["tar", "-xzf", file, "--strip-components=1"], { cwd: folder });
    folders.push(folder);
  }
  for (const binary of folders.map((folder) => join(folder, "snake-mcp"))) {
    assert.match(run([binary]), /^cargo\/registry\/src\/dependency\/src\/lib\.rs target\/.*made\.rs/);
    assertNamesNone(readFileSync(binary), [home, SYSROOT], binary);
  }
  assert.ok(!run(["tar", "-tvzf", archive]).includes(` ${userInfo().username}`));
});
