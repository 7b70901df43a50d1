// Measures the size of a move's result, in tokens of the o200k encoding.
import assert from "node:assert/strict";
import { test } from "node:test";

import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

import { greedyMove } from "../support/mcp.js";
import { connect } from "./connect.js";

const CASES = [
  { view: "full", form: "text", limit: 700 },
  { view: "brief", form: "text", limit: 200 },
  { view: "brief", form: "structuredContent", limit: 200 },
];

for (const { view, form, limit } of CASES) {
  test(`a move on 20×20 takes at most ${limit} tokens as ${view} ${form}`, async (t) => {
    const { attempt, call } = await connect(t, "v1 stdio");
    const costs = [];
    let state = await call("start_game", { seed: 7 });
    while (state.snake.length < 5) {
      const { content, structuredContent } = await attempt("move_step", {
        direction: greedyMove(state),
        view,
      });
      state = structuredContent;
      costs.push(countTokens(form === "text" ? content[0].text : JSON.stringify(state)));
    }
    t.diagnostic(`${Math.min(...costs)} to ${Math.max(...costs)} tokens, at lengths 3 to 5`);
    assert.ok(Math.max(...costs) <= limit, `${costs}`);
  });
}
