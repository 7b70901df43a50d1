// The sentence, in real AI applications that have exactly the settings that `config` prints.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { BINARY, startRelay, tempFolder } from "../support/relay.js";
import { APPLICATIONS } from "./applications.js";
import { LAST_WORDS, startModel } from "./model.js";

const SENTENCE = "Start a game of snake, move automatically, and stop at 100 points.";

// The applications try to reach their makers as they start.
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "scripts/test wide runs these in a network with only loopback");

/** An empty home folder, and the means to run programs there with a bare environment. */
function newHome() {
  const home = tempFolder();
  const cwd = join(home, "work");
  mkdirSync(cwd);
  return {
    dataDir: join(home, ".local/share/snake-mcp"),
    write(path, text) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    },
    run([program, ...args], env = {}) {
      const running = promisify(execFile)(program, args, { cwd, env: { PATH: process.env.PATH, HOME: home, ...env }, timeout: 240_000 });
      running.child.stdin.end();
      return running;
    },
  };
}

for (const [name, launch] of Object.entries(APPLICATIONS)) {
  for (const transport of ["stdio", "HTTP with a token"]) {
    test(`${name} plays to 100 over ${transport}`, async (t) => {
      const [home, model] = [newHome(), await startModel(t)];
      const token = ["--token", "a-token-for-this-test"];
      const relay = transport === "stdio" ? undefined : await startRelay(t, { dataDir: home.dataDir, args: token });

      const printed = await home.run([BINARY, "config", name, ...(relay ? ["--http", ...token] : [])]);
      home.write(printed.stderr.match(/ ~\/(\S+)\.$/m)[1], printed.stdout);
      const { command, env, files = {} } = launch(model.url, SENTENCE);
      for (const [path, settings] of Object.entries(files)) home.write(path, JSON.stringify(settings));
      const { stdout, stderr } = await home.run(command, env);
      assert.ok(stdout.includes(LAST_WORDS), stdout + stderr);
      assert.ok(model.requests.at(-1).includes("Give the user the watch_url once"), "the model has the instructions");

      const { url } = relay ?? (await startRelay(t, { dataDir: home.dataDir }));
      const { games } = await (await fetch(new URL("api/games", url))).json();
      assert.deepEqual(games.map(({ score, end_reason }) => [score, end_reason]), [[100, "target"]]);
    });
  }
}
