// The chat board's script. It polls the relay for frames, and sends back button presses.

/**
 * @typedef {object} Frame A result of the relay's `app_board` tool.
 * @property {{ code: string, message: string }} [error]
 * @property {string} room
 * @property {string} [game_id]
 * @property {"ready" | "running" | "over"} status
 * @property {Word} [end_reason]
 * @property {number} turn
 * @property {number} score
 * @property {"off" | "recovering" | "on"} autopilot
 * @property {number} [stop_at_score]
 * @property {{ kind: string, name: string }} [driver]
 * @property {string} [note]
 * @property {number} [note_age] In turns.
 * @property {Seat[]} [seats]
 * @property {number} [winner]
 * @property {string} watch_url
 * @property {string} [svg] Absent from a refusal that concerns no game.
 *
 * @typedef {object} Seat
 * @property {string} [player]
 * @property {string} colour
 * @property {number} length
 * @property {number} health
 * @property {Word} [eliminated]
 *
 * @typedef {{ variables?: Record<string, string> }} HostStyles
 * @typedef {{ theme?: string, locale?: string, styles?: HostStyles }} HostContext
 * @typedef {{ structuredContent?: any, content?: { text?: string }[] }} ToolResult
 * @typedef {keyof typeof WORDS} Word
 */

/** English, then Simplified Chinese. */
const WORDS = {
  board: ["Snake board", "贪吃蛇棋盘"],
  keys: ["Steer with the arrow keys or WASD", "用方向键或 WASD 操控"],
  score: ["Score", "得分"],
  turn: ["Turn", "回合"],
  up: ["Up", "上"],
  down: ["Down", "下"],
  left: ["Left", "左"],
  right: ["Right", "右"],
  autopilot: ["Autopilot", "自动驾驶"],
  stop: ["Stop", "结束游戏"],
  open: ["Open in the browser", "在浏览器中打开"],
  driving: ["{} is driving", "{} 正在操控"],
  autopilot_driving: ["The autopilot is driving", "自动驾驶中"],
  person: ["A person is driving", "玩家正在操控"],
  idle: ["Waiting for a move", "等待下一步"],
  last_turn: ["1 turn ago", "1 回合前"],
  turns_ago: ["{} turns ago", "{} 回合前"],
  starting: ["Starting…", "正在开始…"],
  no_game: ["No game yet", "还没有游戏"],
  lobby: ["Waiting for players", "等待玩家加入"],
  open_seat: ["Open seat", "空位"],
  length: ["Length {}", "长度 {}"],
  over: ["Game over", "游戏结束"],
  victory: ["Victory", "胜利"],
  goal: ["{} points", "{} 分"],
  wins: ["{} wins", "{} 获胜"],
  wall: ["Hit the wall", "撞到了墙"],
  self: ["Ran into itself", "咬到了自己"],
  body: ["Ran into another snake", "撞到了别的蛇"],
  head_to_head: ["Lost head to head", "迎头相撞落败"],
  starved: ["Starved", "饿死了"],
  hazard: ["Ran out of health in a hazard", "在危险区耗尽了生命"],
  won: ["Filled the whole board", "占满了整个棋盘"],
  target: ["Reached the target score", "达到了目标分数"],
  stopped: ["Stopped before the end", "中途停止"],
  stuck: ["The autopilot got no further", "自动驾驶已无路可走"],
  last_alive: ["Last snake alive", "存活到了最后"],
  draw: ["The last snakes fell together", "最后几条蛇同时出局"],
  eliminated: ["No snake is left", "所有蛇都已出局"],
  turn_limit: ["Reached the turn limit", "达到了回合上限"],
  expired: ["The lobby never filled", "等待超时，人数未满"],
  reversal: ["The snake cannot reverse.", "蛇不能掉头。"],
  game_over: ["This game is over.", "这局游戏已经结束。"],
  not_found: ["The relay has no record of this game.", "服务器上没有这局游戏的记录。"],
  unavailable: ["The relay cannot be reached.", "无法连接到服务器。"],
  cancelled: ["Cancelled", "已取消"],
};

/** @type {Record<string, string>} */
const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  KeyW: "up",
  KeyS: "down",
  KeyA: "left",
  KeyD: "right",
};
const DIRECTIONS = /** @type {const} */ (["up", "down", "left", "right"]);

/** The shortest time between polls. It is under the autopilot's default, so no step is missed. */
const FRAME_MS = 80;
const RETRY_MS = 2000;
const REQUEST_TIMEOUT_MS = 30_000;
/** A held key must not pile up moves that play out after it is let go. */
const MAX_WAITING_PRESSES = 3;

const root = document.documentElement;
/** @type {Map<number, (reply: { result?: any, error?: unknown }) => void>} */
const pendingRequests = new Map();
let lastId = 0;
/** @type {{ openLinks?: object, updateModelContext?: object }} */
let capabilities = {};

/** @type {{ room?: string, game_id?: string } | undefined} The game that this board belongs to. */
let game;
/** @type {Frame | undefined} */
let shown;
/** @type {Word} The message that is shown until the first frame arrives. */
let placeholder = "starting";
let isInView = true;
let isWatching = false;
let isClosed = false;
let pressesMade = 0;
let pressesDone = 0;
let pressQueue = Promise.resolve();

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {number} ms */
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
/** @param {object} message */
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>} The application's result, or nothing if it failed or never answered.
 */
async function request(method, params) {
  const id = ++lastId;
  const reply = await new Promise((settle) => {
    pendingRequests.set(id, settle);
    // The handshake is sent once, however long the application takes.
    if (method !== "ui/initialize") setTimeout(settle, REQUEST_TIMEOUT_MS, {});
    post({ id, method, params });
  });
  pendingRequests.delete(id);
  return reply.result;
}

/**
 * @param {Word} key
 * @param {string | number} value
 */
function word(key, value = "") {
  return WORDS[key][root.lang === "en" ? 0 : 1].replace("{}", () => `${value}`);
}

/**
 * Leaves unchanged text alone, or a screen reader would say it again.
 *
 * @param {string} id
 * @param {string | number} text
 */
function write(id, text = "") {
  if (element(id).textContent !== `${text}`) element(id).textContent = `${text}`;
}

/** @param {Frame["error"]} error */
function showError(error) {
  write(
    "notice",
    error && (error.code in WORDS ? word(/** @type {Word} */ (error.code)) : error.message),
  );
}

/**
 * @param {Frame} frame
 * @returns {string[]} A headline and its reason, or nothing during play.
 */
function banner({ status, end_reason, score, seats, winner }) {
  if (!end_reason) return status === "ready" ? [word(seats ? "lobby" : "no_game")] : [];
  const champion = winner === undefined ? undefined : seats?.[winner].player;
  if (champion) return [word("wins", champion), word(end_reason)];
  const headline = end_reason === "won" ? "victory" : end_reason === "target" ? "goal" : "over";
  return [word(headline, score), word(end_reason)];
}

/** @param {Frame} frame */
function driverLabel({ status, driver, seats }) {
  if (status !== "running" || seats) return "";
  if (driver?.kind === "client") return word("driving", driver.name);
  return word(!driver ? "idle" : driver.kind === "autopilot" ? "autopilot_driving" : "person");
}

/** @param {Frame} frame */
function datedNote({ note, note_age }) {
  return note_age
    ? `${word(note_age === 1 ? "last_turn" : "turns_ago", note_age)} · ${note}`
    : note;
}

/** @param {Seat} seat */
function seatRow({ player, colour, length, health, eliminated }) {
  const [row, name, fate] = ["li", "b", "small"].map((tag) => document.createElement(tag));
  name.textContent = player ?? word("open_seat");
  fate.textContent = eliminated ? word(eliminated) : word("length", length);
  row.style.setProperty("--colour", colour);
  row.style.setProperty("--health", `${eliminated ? 0 : health}%`);
  row.append(name, fate);
  return row;
}

function render() {
  const [headline, reason] = shown ? banner(shown) : [word(placeholder)];
  write("headline", headline);
  write("reason", reason);
  element("banner").classList.toggle("silent", !headline);
  if (!shown) return;
  const { status, turn, score, stop_at_score, seats } = shown;
  Object.assign(element("board").dataset, { status, turn, score });
  write("score", score);
  write("target", stop_at_score === undefined ? "" : ` / ${stop_at_score}`);
  write("turn", turn);
  write("driver", driverLabel(shown));
  write("note", datedNote(shown));
  element("seats").replaceChildren(...(seats ?? []).map(seatRow));
  element("scoring").hidden = Boolean(seats);
  element("controls").hidden = Boolean(seats) || status !== "running";
  element("autopilot").setAttribute("aria-checked", `${shown.autopilot !== "off"}`);
  element("open").hidden = !capabilities.openLinks;
}

/** @param {Frame} frame */
function show(frame) {
  if (!frame.svg) return;
  if (frame.svg !== shown?.svg) {
    // The relay has escaped the names in it.
    element("board").innerHTML = frame.svg;
    const { width, height } = /** @type {SVGSVGElement} */ (element("board").firstChild).viewBox
      .baseVal;
    element("board").style.setProperty("--aspect", `${width / height}`);
  }
  shown = frame;
  game = { room: frame.room, game_id: frame.game_id };
  render();
}

/**
 * A result's fields. Some applications, such as Claude Desktop, pass on only its text.
 *
 * @param {ToolResult} result
 * @returns {Partial<Frame>}
 */
function parseResult({ structuredContent, content = [] }) {
  if (structuredContent) return structuredContent;
  const lines = content.flatMap(({ text = "" }) => text.split("\n"));
  /** @param {RegExp} pattern */
  const find = (pattern) => lines.map((line) => pattern.exec(line)).find(Boolean) ?? [];
  const [json] = find(/^\{".*\}$/s);
  if (json) return JSON.parse(json);
  const [, code, message] = find(/^Refused \((\w+)\): (.*)/);
  const [, room, game_id] = find(/^Room ([^,]+),(?:.* game_id (\w+))?/);
  return { room, game_id, error: code ? { code, message } : undefined };
}

/**
 * @param {{ after_turn?: number, press?: string }} extra
 * @returns {Promise<Frame>}
 */
async function callBoard(extra) {
  // A message is cloned, so an `undefined` would arrive as an argument.
  const given = Object.entries({ ...game, ...extra }).filter(([, value]) => value !== undefined);
  const result = await request("tools/call", {
    name: "app_board",
    arguments: Object.fromEntries(given),
  });
  const frame = parseResult(result ?? {});
  return /** @type {Frame} */ (
    frame.svg || frame.error ? frame : { error: { code: "unavailable" } }
  );
}

/** Follows the game for as long as it lasts and someone can see the board. */
async function watch() {
  if (isWatching) return;
  isWatching = true;
  // Until a poll succeeds the board may be stale, so the next poll must not wait for a new turn.
  let isCurrent = false;
  while (
    game &&
    !isClosed &&
    shown?.status !== "over" &&
    (!shown || (isInView && !document.hidden))
  ) {
    const pause = sleep(FRAME_MS);
    const pressesBefore = pressesDone;
    const frame = await callBoard({ after_turn: isCurrent ? shown?.turn : undefined });
    if (frame.error || !isCurrent || frame.turn !== shown?.turn) showError(frame.error);
    // If a press finished during this poll, the frame that it drew may be the newer one.
    if (pressesDone === pressesBefore) show(frame);
    isCurrent = !frame.error;
    if (frame.error && !["unavailable", "storage"].includes(frame.error.code)) {
      game = undefined;
      placeholder = "no_game";
      render();
    }
    await (isCurrent ? pause : sleep(RETRY_MS));
  }
  isWatching = false;
}

/** @param {string} button */
function press(button) {
  if (pressesMade - pressesDone >= MAX_WAITING_PRESSES) return;
  pressesMade += 1;
  pressQueue = pressQueue.then(async () => {
    const frame = await callBoard({ press: button });
    pressesDone += 1;
    showError(frame.error);
    show(frame);
    if (frame.error || !capabilities.updateModelContext) return;
    // The model would otherwise play on from a position that is gone.
    const text =
      `The user pressed "${button}" on the Snake board. The game is now ${frame.status}, on turn ` +
      `${frame.turn}, score ${frame.score}, autopilot ${frame.autopilot}. ` +
      "Call get_state before you move.";
    request("ui/update-model-context", { content: [{ type: "text", text }] });
  });
}

/** @param {HostContext} changes */
function applyHostContext({ theme, locale, styles }) {
  if (theme) root.dataset.theme = theme;
  if (locale) root.lang = /^zh\b/i.test(locale) ? "zh-Hans" : "en";
  for (const [name, value = ""] of Object.entries(styles?.variables ?? {})) {
    // If this browser cannot parse an application's colour, the view keeps its own.
    const isUsable = !name.startsWith("--color-") || CSS.supports("color", value);
    root.style.setProperty(name, isUsable ? value : "");
  }
  for (const node of document.querySelectorAll("[data-word]")) {
    node.textContent = word(/** @type {Word} */ (node.getAttribute("data-word")));
  }
  for (const direction of DIRECTIONS)
    element(direction).setAttribute("aria-label", word(direction));
  element("board").setAttribute("aria-label", word("board"));
  element("stage").setAttribute("aria-label", word("keys"));
  render();
}

/** @param {ToolResult} result The result of the model's call that opened this board. */
function begin(result) {
  const { room, game_id, error } = parseResult(result);
  game = room ? { room, game_id } : undefined;
  shown = undefined;
  placeholder = game ? "starting" : "no_game";
  showError(error);
  render();
  watch();
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params } = data;
  if (method === undefined) {
    pendingRequests.get(id)?.(data);
  } else if (method === "ui/notifications/tool-result") {
    begin(params);
  } else if (method === "ui/notifications/host-context-changed") {
    applyHostContext(params);
  } else if (method === "ui/notifications/tool-cancelled") {
    placeholder = "cancelled";
    render();
  } else if (method === "ui/resource-teardown" || method === "ping") {
    isClosed ||= method !== "ping";
    post({ id, result: {} });
  } else if (id !== undefined) {
    post({ id, error: { code: -32601, message: `There is no method ${method}.` } });
  }
});

addEventListener("keydown", (event) => {
  if (
    !KEYS[event.code] ||
    element("controls").hidden ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  event.preventDefault();
  press(KEYS[event.code]);
});
for (const id of [...DIRECTIONS, "stop"]) element(id).onclick = () => press(id);
element("autopilot").onclick = () =>
  press(shown?.autopilot === "off" ? "autopilot_on" : "autopilot_off");
element("open").onclick = () => request("ui/open-link", { url: shown?.watch_url });

document.addEventListener("visibilitychange", watch);
new IntersectionObserver((entries) => {
  isInView = entries[entries.length - 1].isIntersecting;
  watch();
}).observe(document.body);

applyHostContext({ locale: navigator.language });
const greeting = await request("ui/initialize", {
  appInfo: { name: "snake-board", version: "1" },
  appCapabilities: { availableDisplayModes: ["inline"] },
  protocolVersion: "2026-01-26",
});
capabilities = greeting?.hostCapabilities ?? {};
applyHostContext(greeting?.hostContext ?? {});
post({ method: "ui/notifications/initialized", params: {} });
new ResizeObserver(() => {
  post({
    method: "ui/notifications/size-changed",
    params: { height: Math.ceil(document.body.getBoundingClientRect().height) },
  });
}).observe(document.body);
