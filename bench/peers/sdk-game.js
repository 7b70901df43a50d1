// An MCP server on the official TypeScript SDK that does the relay's work for `move_step`: it checks
// the arguments, steps, saves the turn in SQLite, and returns the board as text and as fields.
// usage: node sdk-game.js DATA_FOLDER
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

/** @typedef {{ x: number, y: number }} Cell */
/** @typedef {keyof typeof OFFSETS} Direction */

const SIDE = 20;
const OFFSETS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(OFFSETS));

const game = {
  turn: 0,
  score: 0,
  snake: [5, 4, 3].map((x) => ({ x, y: 5 })),
  food: [{ x: 0, y: 0 }],
};

const db = new DatabaseSync(join(process.argv[2], "games.sqlite"));
db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
  CREATE TABLE games (id INTEGER PRIMARY KEY, turn INTEGER, score INTEGER);
  CREATE TABLE turns (game INTEGER, turn INTEGER, step TEXT, PRIMARY KEY (game, turn)) WITHOUT ROWID;
  INSERT INTO games VALUES (1, 0, 0)`);
const updateGame = db.prepare("UPDATE games SET turn = ?, score = ? WHERE id = 1");
const addTurn = db.prepare("INSERT INTO turns VALUES (1, ?, ?)");

/**
 * @param {Cell[]} cells
 * @param {Cell} cell
 */
function includes(cells, { x, y }) {
  return cells.some((cell) => cell.x === x && cell.y === y);
}

/** @param {Direction} direction */
function nextHead(direction) {
  const [dx, dy] = OFFSETS[direction];
  return { x: game.snake[0].x + dx, y: game.snake[0].y + dy };
}

/** @param {Direction} direction */
function isSafe(direction) {
  const head = nextHead(direction);
  return [head.x, head.y].every((coordinate) => coordinate >= 0 && coordinate < SIDE) && !includes(game.snake, head);
}

/** @param {Direction} direction */
function step(direction) {
  if (!isSafe(direction)) throw new Error(`${direction} would kill the snake`);
  game.snake.unshift(nextHead(direction));
  game.turn += 1;
  if (!includes(game.food, game.snake[0])) {
    game.snake.pop();
    return;
  }
  game.score += 10;
  const coordinate = () => Math.floor(Math.random() * SIDE);
  while (includes(game.snake, game.food[0])) game.food = [{ x: coordinate(), y: coordinate() }];
}

/** @param {Direction} direction */
function save(direction) {
  db.exec("BEGIN IMMEDIATE");
  updateGame.run(game.turn, game.score);
  addTurn.run(game.turn, JSON.stringify({ moves: [direction] }));
  db.exec("COMMIT");
}

function drawBoard() {
  const rows = Array.from({ length: SIDE }, () => Array(SIDE).fill("."));
  for (const { x, y } of game.food) rows[y][x] = "*";
  for (const [index, { x, y }] of game.snake.entries()) rows[y][x] = index === 0 ? "H" : "o";
  return rows.map((row, y) => `${`${y}`.padStart(2, "0")} ${row.join(" ")}`);
}

const server = new McpServer({ name: "plays-snake", version: "1.0.0" });
const inputSchema = { direction: z.enum(["up", "down", "left", "right"]) };
server.registerTool("move_step", { inputSchema }, ({ direction }) => {
  step(direction);
  save(direction);
  const state = { ...game, direction, safe_moves: DIRECTIONS.filter(isSafe), board: drawBoard() };
  const summary = `Turn ${state.turn}, score ${state.score}. Safe moves: ${state.safe_moves.join(", ")}.`;
  return { content: [{ type: "text", text: [summary, ...state.board].join("\n") }], structuredContent: state };
});
await server.connect(new StdioServerTransport());
