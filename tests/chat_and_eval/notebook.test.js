// What a researcher does with our files in Python: Hugging Face `datasets`, pandas, and the reward
// function exactly as the docs print it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BINARY, ENV, ROOT, tempFolder } from "../support/relay.js";

function snake(folder, command) {
  return execFileSync(BINARY, command.split(" "), { cwd: folder, env: ENV, encoding: "utf8", stdio: "pipe" });
}

/** Runs `code` in `folder`, and returns the JSON of its variable `result`. */
function python(folder, code) {
  const env = { ...process.env, HF_HOME: join(folder, "cache"), HF_HUB_OFFLINE: "1" };
  const program = `${code}\nimport json; print(json.dumps(result))`;
  return JSON.parse(execFileSync("python3", ["-c", program], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }));
}

test("the docs' code loads a dataset, and rewards each answer by its label", () => {
  const folder = tempFolder();
  snake(folder, "dataset --count 200 --seed 1 --out train.jsonl");
  const docs = readFileSync(join(ROOT, "docs/dataset.md"), "utf8");
  const blocks = [...docs.matchAll(/```python\n(.*?)```/gs)].map(([, code]) => code);
  const answers = ["Move: up", "Move: up\nNo.\nMove: down\n", "Move: left, up", "Move: right", "Move: up or left"];
  const loaded = python(
    folder,
    `${blocks.join("\n")}
replies = [[{"role": "assistant", "content": text}] for text in ${JSON.stringify(answers)}]
result = [{"prompt": row["prompt"], "rewards": reward(replies, [row["moves"]] * 5)} for row in data]`,
  );

  const rows = readFileSync(join(folder, "train.jsonl"), "utf8").trimEnd().split("\n").map((line) => JSON.parse(line));
  const REWARDS = { safe: 1, unknown: 0, lost: -0.5, fatal: -1 };
  const expected = rows.map(({ system, prompt, moves }) => ({
    prompt: [
      { role: "system", content: system },
      { role: "user", content: prompt },
    ],
    rewards: [...["up", "down", "left", "right"].map((way) => REWARDS[moves[way].label]), -1],
  }));
  assert.deepEqual(loaded, expected);
});

test("`datasets` loads every mode and both forms of answer", () => {
  const folder = tempFolder();
  const kinds = ["--mode walls", "--mode wrap", "--answers tools"];
  kinds.forEach((flags, index) => snake(folder, `dataset --count 20 ${flags} --out ${index}.jsonl`));
  const code = `from datasets import load_dataset
result = [len(load_dataset("json", data_files=f"{index}.jsonl", split="train")) for index in range(3)]`;
  assert.deepEqual(python(folder, code), [20, 20, 20]);
});

test("pandas reads games.csv as it is, with the scores of the results", () => {
  const folder = tempFolder();
  copyFileSync(join(import.meta.dirname, "fixtures/eval-repeats-v4.json"), join(folder, "results.json"));
  const { players } = JSON.parse(snake(folder, "eval --json --out ."));
  const code = `import pandas
games = pandas.read_csv("games.csv")
types = [games[column].dtype.kind for column in ["is_model", "seed", "score", "cost"]]
result = [games.columns[0], types, games.groupby("player").score.mean().to_dict()]`;
  const means = Object.fromEntries(players.map(({ name, summary }) => [name, summary.score.mean]));
  assert.deepEqual(python(folder, code), ["suite", ["b", "i", "i", "f"], means]);
});
