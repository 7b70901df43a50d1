// The Web Worker that runs crates/analyst. It answers each job in the order of arrival, and gives
// an empty answer if its program cannot be loaded or fails.
const bindingsUrl = "./snake-worker.js";

async function load() {
  /** @type {{ default: () => Promise<unknown>, answer: (job: string) => string }} */
  const bindings = await import(bindingsUrl);
  await bindings.default();
  return bindings;
}

const program = load().catch(() => undefined);

addEventListener("message", async ({ data: job }) => {
  let answer = "";
  try {
    answer = (await program)?.answer(job) ?? "";
  } finally {
    postMessage(answer);
  }
});

export {};
