// A Battlesnake bot that answers at once, and plays well enough to make a match last. `GET /count`
// says how many moves it has made, and `GET /sample` gives the requests for the first of them.
import { createServer } from "node:http";

/** @typedef {{ x: number, y: number }} Cell */
/** @typedef {{ id: string, head: Cell, body: Cell[], length: number }} Snake */
/** @typedef {{ you: Snake, board: { width: number, height: number, food: Cell[], snakes: Snake[] } }} Turn */

const SAMPLE_SIZE = 1000;
const STEPS = Object.entries({ up: [0, 1], down: [0, -1], left: [-1, 0], right: [1, 0] });

/** @type {(a: Cell, b: Cell) => number} */
const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

/**
 * Counts the free cells that can be reached from `start`, up to `limit`.
 *
 * @param {Turn["board"]} board
 * @param {Cell} start
 * @param {number} limit
 */
function reachableCells({ width, height, snakes }, start, limit) {
  const isTaken = new Array(width * height).fill(false);
  for (const { body } of snakes) {
    for (let at = 0; at < body.length - 1; at++) isTaken[body[at].y * width + body[at].x] = true;
  }
  let reached = 0;
  const open = [start];
  for (const { x, y } of open) {
    if (x < 0 || y < 0 || x >= width || y >= height || isTaken[y * width + x]) continue;
    isTaken[y * width + x] = true;
    if (++reached === limit) break;
    open.push({ x: x + 1, y }, { x: x - 1, y }, { x, y: y + 1 }, { x, y: y - 1 });
  }
  return reached;
}

/**
 * Chooses a move. In order of priority it avoids longer heads, keeps room to move, and nears food.
 *
 * @param {Turn} turn
 */
function choose({ you, board }) {
  const rivals = board.snakes.filter(({ id, length }) => id !== you.id && length >= you.length);
  const ranked = STEPS.map(([move, [dx, dy]]) => {
    const cell = { x: you.head.x + dx, y: you.head.y + dy };
    const space = reachableCells(board, cell, 2 * you.length);
    const isRisky = rivals.some(({ head }) => distance(head, cell) === 1);
    const toFood = Math.min(99, ...board.food.map((food) => distance(food, cell)));
    return { move, worth: (isRisky ? Math.min(space, 0.5) : space) * 200 - toFood };
  });
  return ranked.reduce((best, next) => (next.worth > best.worth ? next : best)).move;
}

let count = 0;
/** @type {string[]} */
const sample = [];

/** @type {Record<string, (body: string) => unknown>} */
const routes = {
  "/": () => ({ apiversion: "1" }),
  "/count": () => count,
  "/sample": () => sample,
  "/move": (body) => {
    if (++count <= SAMPLE_SIZE) sample.push(body);
    return { move: choose(JSON.parse(body)) };
  },
};

const server = createServer((request, response) => {
  let body = "";
  request.setEncoding("utf8").on("data", (text) => (body += text));
  request.on("end", () => response.end(JSON.stringify(routes[request.url ?? ""]?.(body) ?? {})));
});
server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/`);
});
