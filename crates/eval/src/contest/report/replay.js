// Plays back the games in the report.

/**
 * As `replay.rs` writes it.
 * @typedef {object} Replay
 * @property {string} title
 * @property {string} verdict
 * @property {number} steps
 * @property {number} own_seat
 * @property {number[][]} trails
 * @property {[step: number, lengths: number[], score: number, food: number[]][]} stages
 * @property {Record<string, string>} words
 * @property {number | null} decisive_step
 * @property {number[]} escape
 * @property {[x: number, y: number] | null} played
 */

const STEP_MS = 70;
/** More of an escape would cover the board. */
const ESCAPE_CELLS = 24;
const SNAKES = [
  ["snake", "head"],
  ["rival", "rival-head"],
];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const width = Number(element("board").getAttribute("viewBox")?.split(" ")[2]);
const slider = /** @type {HTMLInputElement} */ (element("step"));
const buttons = [...document.querySelectorAll("[data-replay]")];

/** @type {Replay} */
let replay;
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/** @param {number} cell */
const point = (cell) => `${cell % width} ${Math.floor(cell / width)}`;

/**
 * The last segment has no length, so that a single cell is drawn as a dot.
 * @param {number[]} cells
 */
const line = (cells) => (cells.length > 0 ? `M${cells.map(point).join("L")}h0` : "");

/**
 * @param {string} id
 * @param {string} path
 */
const trace = (id, path) => element(id).setAttribute("d", path);

/** @param {number} step */
function draw(step) {
  const { title, steps, own_seat, trails, stages, words, decisive_step, escape, played } = replay;
  const [, lengths, score, food] = stages.findLast(([from]) => from <= step) ?? stages[0];
  SNAKES.forEach(([snake, head], place) => {
    const seat = (own_seat + place) % SNAKES.length;
    const body = trails[seat]?.slice(0, stages[0][1][seat] + step).slice(-lengths[seat]) ?? [];
    trace(snake, line(body));
    trace(head, line(body.slice(-1)));
  });
  trace("food", food.map((cell) => line([cell])).join(""));
  const isDecisive = step === decisive_step;
  trace("escape", isDecisive ? line(escape.slice(0, ESCAPE_CELLS)) : "");
  trace("played", isDecisive && played ? `M${point(escape[0])}l${played.join(" ")}` : "");

  slider.value = String(step);
  const standing = trails.length === 1 ? `score ${score}, ` : "";
  element("caption").textContent = `${title}: ${standing}step ${step} of ${steps}`;
  const said = Object.entries(words).findLast(([from]) => Number(from) <= step);
  element("words").textContent = said ? `Step ${said[0]}: ${said[1]}` : "";
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  element("play").textContent = "Play";
}

function play() {
  if (slider.valueAsNumber === replay.steps) draw(0);
  element("play").textContent = "Pause";
  timer = setInterval(() => {
    if (slider.valueAsNumber < replay.steps) draw(slider.valueAsNumber + 1);
    else pause();
  }, STEP_MS);
}

/** @param {Element} chosen */
function choose(chosen) {
  pause();
  for (const button of buttons) button.setAttribute("aria-current", `${button === chosen}`);
  replay = JSON.parse(chosen.getAttribute("data-replay") ?? "");
  element("verdict").textContent = replay.verdict;
  slider.max = String(replay.steps);
  draw(replay.decisive_step ?? replay.steps);
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    choose(button);
    element("board").scrollIntoView({ block: "nearest" });
    if (replay.decisive_step === null) play();
  });
}
element("play").addEventListener("click", () => (timer === undefined ? play() : pause()));
slider.addEventListener("input", () => {
  pause();
  draw(slider.valueAsNumber);
});
if (buttons.length > 0) choose(buttons[0]);
