// Plays back the games in the report. The board and its sprites come from `Flipbook` in
// crates/render, and this script only puts each sprite on the cell where the flipbook says it goes.

/**
 * A value, with each step on which it changed.
 * @template T
 * @typedef {[step: number, value: T][]} Timeline
 */

/**
 * A game as `replay.rs` writes it.
 * @typedef {object} Replay
 * @property {string} title
 * @property {string} verdict
 * @property {number} steps
 * @property {Timeline<number>} score
 * @property {Record<string, string>} words
 * @property {number | null} decisive_step
 * @property {Flipbook} flipbook
 *
 * @typedef {object} Flipbook
 * @property {Timeline<number[]>[]} cells
 * @property {Track[]} snakes
 * @property {Record<string, string>} marks
 *
 * @typedef {object} Track
 * @property {number} tail
 * @property {string} links
 * @property {Timeline<[length: number, state: number, facing?: string]>} poses
 */

const STEP_MS = 70;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const columns = element("board").querySelector("svg")?.viewBox.baseVal.width ?? 0;
const slider = /** @type {HTMLInputElement} */ (element("step"));
const buttons = [...document.querySelectorAll("[data-replay]")];

/** @type {Replay} */
let replay;
/** @type {number[][]} The cells along each snake's track in `replay`. */
let trails = [];
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/**
 * @template T
 * @param {Timeline<T>} timeline
 * @param {number} step
 */
const valueAt = (timeline, step) => (timeline.findLast(([from]) => from <= step) ?? timeline[0])[1];

/**
 * @param {string} sprite
 * @param {number} cell
 */
const place = (sprite, cell) =>
  `<use href="#${sprite}" x="${cell % columns}" y="${Math.floor(cell / columns)}"/>`;

/** @param {Track} track */
function trailOf({ tail, links }) {
  const trail = [tail];
  for (const link of links) {
    trail.push(trail[trail.length - 1] + Number(element(`step-${link}`).dataset.stride));
  }
  return trail;
}

/**
 * @param {Track} track
 * @param {number} seat
 * @param {number} step
 */
function placeSnake({ links, poses }, seat, step) {
  const [length, state, facing] = valueAt(poses, step);
  if (length === 0) return [];
  const trail = trails[seat];
  const [firstLength] = valueAt(poses, 0);
  // A snake that crashed without moving has no link for its last step.
  const head = Math.min(firstLength - 1 + step, links.length);
  const sprites = [];
  for (let link = head - (length - 1); link < head; link++) {
    sprites.push(place(`link-${seat}-${state}-${links[link]}`, trail[link + 1]));
  }
  return [...sprites, place(`head-${seat}-${state}-${facing ?? links[head - 1]}`, trail[head])];
}

/** @param {number} step */
function draw(step) {
  const { title, steps, score, words, flipbook } = replay;
  element("sprites").innerHTML = [
    ...flipbook.cells.flatMap((cells, kind) =>
      valueAt(cells, step).map((cell) => place(`cell-${kind}`, cell)),
    ),
    ...flipbook.snakes.flatMap((track, seat) => placeSnake(track, seat, step)),
    flipbook.marks[step] ?? "",
  ].join("");

  slider.value = String(step);
  const standing = score.length > 0 ? `score ${valueAt(score, step)}, ` : "";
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
  trails = replay.flipbook.snakes.map(trailOf);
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
for (const link of document.querySelectorAll("a[data-step]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    choose(element(link.getAttribute("href")?.slice(1) ?? ""));
    draw(Number(link.getAttribute("data-step")));
    element("board").scrollIntoView({ block: "center" });
  });
}
element("play").addEventListener("click", () => (timer === undefined ? play() : pause()));
slider.addEventListener("input", () => {
  pause();
  draw(slider.valueAsNumber);
});
if (buttons.length > 0) choose(buttons[0]);
