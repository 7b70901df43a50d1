// A scripted model that does what the sentence asks, in the API of each application.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const LAST_WORDS = "The game ended at 100 points.";

/** The next call or the answer, judged only from the tools and results that the application sent. */
function decide({ tools, results }) {
  const call = (name, args) => {
    const tool = tools.find((it) => it.name.endsWith(name));
    if (!tool) return { text: `There is no ${name}.` };
    // Gemini CLI adds this to every schema, and its models fill it in.
    const added = JSON.stringify(tool).includes("wait_for_previous") ? { wait_for_previous: true } : {};
    return { tool, id: `call_${results.length}`, args: { ...args, ...added } };
  };
  if (results.length === 0) return call("start_game", {});
  if (results.length === 1) return call("auto_path_find", { stop_at_score: 100, tick_ms: 10 });
  if (results.length > 2 && /\(target\)|end_reason\W+target/.test(results.at(-1))) return { text: LAST_WORDS };
  return results.length < 6 ? call("wait_for", {}) : { text: `I give up: ${results.join("\n")}` };
}

const gemini = {
  path: /:streamGenerateContent/,
  read: (body) => ({
    tools: (body.tools ?? []).flatMap((group) => group.functionDeclarations ?? []),
    results: body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse).map((part) => JSON.stringify(part)),
  }),
  write({ text, tool, args }) {
    const part = tool ? { functionCall: { name: tool.name, args } } : { text };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

const responses = {
  path: /\/responses$/,
  read: (body) => ({
    tools: body.tools.flatMap((tool) => tool.tools?.map((it) => ({ ...it, namespace: tool.name })) ?? (tool.name ? [tool] : [])),
    results: body.input.filter(({ type }) => type === "function_call_output").map(({ output }) => JSON.stringify(output)),
  }),
  write({ text, tool, id, args }) {
    const item = tool
      ? { type: "function_call", call_id: id, name: tool.name, namespace: tool.namespace, arguments: JSON.stringify(args) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
    return [
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: "response" } },
    ];
  },
};

const chatCompletions = {
  path: /\/chat\/completions$/,
  read: (body) => ({
    tools: (body.tools ?? []).map((tool) => tool.function),
    results: body.messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.stringify(content)),
  }),
  write({ text, tool, id, args }) {
    const call = tool && { index: 0, id, type: "function", function: { name: tool.name, arguments: JSON.stringify(args) } };
    const delta = tool ? { tool_calls: [call] } : { content: text };
    return [{ choices: [{ index: 0, delta, finish_reason: tool ? "tool_calls" : "stop" }] }];
  },
};

/** Serves the model until the test ends. `requests` holds the text of each that it has answered. */
export async function startModel(t) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const api = [gemini, responses, chatCompletions].find(({ path }) => path.test(request.url));
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    requests.push(JSON.stringify(body));
    const events = api.write(decide(api.read(body)));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
