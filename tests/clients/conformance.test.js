// The protocol's own checkers: the conformance suite and Inspector.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { ENV, ROOT, startRelay, tempFolder } from "../support/relay.js";

/** The scenarios that need no fixture tools. */
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", "tools-list"],
  "2026-07-28": [
    "tools-list",
    "resources-list",
    "prompts-list",
    "caching",
    "http-header-validation",
    "dns-rebinding-protection",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "server-stateless",
  ],
};

/** Runs a checker in a folder and a home of its own, and fails unless it exits with 0. */
function run(program, ...args) {
  const home = tempFolder();
  const running = promisify(execFile)(join(ROOT, "node_modules/.bin", program), args, {
    cwd: home,
    env: { ...ENV, HOME: home },
  });
  return running.catch(({ message, stdout }) => assert.fail(`${message}\n${stdout}`));
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    test(`conformance ${revision}: ${scenario}`, async (t) => {
      const { stdout } = await run(
        "conformance",
        "server",
        ...[
          "--url",
          `${(await startRelay(t)).url}mcp`,
          "--scenario",
          scenario,
          "--spec-version",
          revision,
        ],
        ...["--expected-failures", join(import.meta.dirname, "expected-failures.yml")],
      );
      assert.match(stdout, /Passed: [1-9]\d*\/\d+, \d+ failed, 0 warnings/);
    });
  }
}

for (const era of ["legacy", "modern"]) {
  test(`Inspector --strict has no error or warning, as a ${era} client`, async (t) => {
    const { stdout, stderr } = await run(
      "mcp-inspector",
      ...["--cli", `${(await startRelay(t)).url}mcp`, "--protocol-era", era, "--advertise-apps"],
      ...["--method", "tools/list", "--strict"],
    );
    assert.equal(stderr, "");
    assert.equal(JSON.parse(stdout).tools.length, 12);
  });
}
