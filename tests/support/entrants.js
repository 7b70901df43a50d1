// Scripted entrants of an event, of each kind. They carry on when the relay is restarted.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { greedyMove, httpClient } from "./mcp.js";

/** @import { Scope } from "./relay.js" */
/** @typedef {{ name: string, key: string, room: string }} Account */
/** @typedef {(tool: string, args: Record<string, unknown>) => Promise<any>} Call */

/**
 * Repeats `action` while the relay cannot be reached.
 *
 * @template T
 * @param {() => Promise<T>} action
 */
async function persistently(action) {
  for (let triesLeft = 200; ; triesLeft--) {
    try {
      return await action();
    } catch (error) {
      if (triesLeft === 0 || error instanceof assert.AssertionError) throw error;
      await sleep(100);
    }
  }
}

/**
 * @param {string} url
 * @param {unknown} body
 * @param {string} [key]
 * @returns {Promise<any>}
 */
export async function post(url, body, key) {
  const headers = key ? { Authorization: `Bearer ${key}` } : undefined;
  return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/**
 * @param {string} url
 * @param {string} key
 * @returns {Call}
 */
function overHttp(url, key) {
  return async (name, args) => {
    const call = () => post(`${url}tools/call`, { name, arguments: args }, key);
    return (await persistently(call)).structuredContent;
  };
}

/**
 * An entrant that plays with tools.
 *
 * @param {Call} call
 * @param {string} player
 */
function toolUser(call, player) {
  return {
    /** @param {string} event */
    startAttempt: (event) => call("start_game", { event, player }),
    /** @param {any} state */
    step: (state) => call("move_step", { direction: greedyMove(state), expect_turn: state.turn }),
    /** @param {string} event */
    enter: (event) => call("join_match", { event, player }),
    /** @param {string} event */
    async playLeague(event) {
      for (;;) {
        let state = await call("join_match", { event, player });
        if (["event_closed", "eliminated"].includes(state.error?.code)) return;
        const { seat } = state;
        while (seat && state.status !== "over") {
          const move = { seat, direction: greedyMove(state), expect_turn: state.turn };
          state = await (state.your_move ? call("move_step", move) : call("wait_for", { seat }));
        }
      }
    },
  };
}

/**
 * A bot, which calls tools over plain HTTP.
 *
 * @param {Scope} _scope
 * @param {string} url
 * @param {Account} account
 */
export function bot(_scope, url, { key }) {
  return toolUser(overHttp(url, key), "bot");
}

/**
 * An AI on the official MCP client, which connects again after a failure.
 *
 * @param {Scope} scope
 * @param {string} url
 * @param {Account} account
 */
export function ai(scope, url, { key }) {
  /** @type {Awaited<ReturnType<typeof httpClient>> | undefined} */
  let connection;
  /** @type {Call} */
  const callOnce = async (name, args) => {
    try {
      connection ??= await httpClient(scope, url, { token: key });
      const options = { timeout: 30_000 };
      return (await connection.client.callTool({ name, arguments: args }, undefined, options))
        .structuredContent;
    } catch (error) {
      connection = undefined;
      throw error;
    }
  };
  return toolUser((name, args) => persistently(() => callOnce(name, args)), "Claude");
}

/**
 * A person, who acts over the page's socket. The script looks at the board with `get_state`.
 *
 * @param {Scope} scope
 * @param {string} url
 * @param {Account} account
 */
export function person(scope, url, { key, room: home }) {
  const look = overHttp(url, key);
  const ask = pageSocket(scope, url, key);

  /** @param {string} room */
  async function playDuel(room) {
    const seated = (await ask(room, { type: "join_match" })).find(({ type }) => type === "seated");
    if (!seated) return;
    const { seat } = seated;
    for (let state; (state = await look("get_state", { seat })).status !== "over";) {
      await ask(room, { type: "move", seat, turn: state.turn + 1, direction: greedyMove(state) });
      await sleep(100);
    }
  }

  return {
    /** @param {string} event */
    async startAttempt(event) {
      await ask(home, { type: "start_attempt", event });
      return look("get_state", {});
    },
    /** @param {any} state */
    async step(state) {
      const { game_id, turn } = state;
      await ask(home, { type: "step", game_id, turn: turn + 1, direction: greedyMove(state) });
      return look("get_state", {});
    },
    /** @param {string} event */
    enter: (event) => ask(home, { type: "enter_league", event }),
    /** @param {string} event */
    async playLeague(event) {
      for (;;) {
        const answers = await ask(home, { type: "get_event", event });
        const { report, you } = answers.find(({ type }) => type === "event");
        if (report.status === "closed") return;
        await (you.room ? playDuel(you.room) : sleep(500));
      }
    },
  };
}

/**
 * Returns a function that sends a message in a room, and returns what arrives up to its answer.
 *
 * @param {Scope} scope
 * @param {string} url
 * @param {string} key
 */
function pageSocket(scope, url, key) {
  /** @type {WebSocket | undefined} */
  let current;
  scope.after(() => current?.close());

  /** @param {string} room */
  async function socketIn(room) {
    const address = `${url.replace("http", "ws")}ws?room=${room}`;
    if (current?.url !== address || current.readyState !== WebSocket.OPEN) {
      current?.close();
      current = new WebSocket(address);
      await once(current, "open");
      current.send(JSON.stringify({ type: "hello", key }));
    }
    return current;
  }

  /**
   * @param {string} room
   * @param {object} message
   * @returns {Promise<any[]>}
   */
  async function askOnce(room, message) {
    const socket = await socketIn(room);
    return new Promise((resolve, reject) => {
      /** @type {any[]} */
      const heard = [];
      socket.onclose = () => reject(new Error("the socket has closed"));
      socket.onmessage = ({ data }) => {
        heard.push(JSON.parse(data));
        if (heard.at(-1).type === "pong") resolve(heard);
      };
      for (const sent of [message, { type: "ping" }]) socket.send(JSON.stringify(sent));
    });
  }

  /** @type {typeof askOnce} */
  return (room, message) => persistently(() => askOnce(room, message));
}
