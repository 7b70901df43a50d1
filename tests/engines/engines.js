// Firefox and WebKit, each behind its own WebDriver server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

import { Builder, By } from "selenium-webdriver";

import { eventually, findProgram } from "../support/browser.js";
import { freePort, stop, tempFolder } from "../support/relay.js";

/** Starts a program that lasts as long as `scope`, with a home of its own. */
function start(scope, program, args, { env, stdio = "ignore" } = {}) {
  const child = spawn(findProgram(program), args, {
    env: { PATH: process.env.PATH, HOME: tempFolder(), ...env },
    stdio,
  });
  scope.after(() => stop(child));
  return child;
}

async function connect(scope, port, capabilities) {
  const url = `http://127.0.0.1:${port}`;
  await eventually(() => fetch(`${url}/status`));
  const driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
  scope.after(() => driver.quit());
  await driver.manage().window().setRect({ width: 1280, height: 900 });
  return driver;
}

export const ENGINES = {
  async Firefox(scope) {
    const port = await freePort();
    start(scope, "geckodriver", ["--port", `${port}`]);
    const options = { binary: findProgram("firefox-esr", "firefox"), args: ["--headless"] };
    return connect(scope, port, { browserName: "firefox", "moz:firefoxOptions": options });
  },

  async WebKit(scope) {
    const screen = start(scope, "Xvfb", ["-displayfd", "1", "-screen", "0", "1280x1024x24"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    const display = `${await once(screen.stdout, "data")}`.trim();
    const port = await freePort();
    start(scope, "WebKitWebDriver", [`--port=${port}`], { env: { DISPLAY: `:${display}` } });
    return connect(scope, port, { browserName: "MiniBrowser" });
  },
};

/** The few things that a person does with the page. */
export function pageIn(driver) {
  const find = (locator) => eventually(() => driver.findElement(locator));
  const read = (script, ...args) => driver.executeScript(script, ...args);
  const board = () => read(() => ({ ...document.querySelector("#board").dataset }));
  return {
    read,
    board,
    async open(url) {
      await driver.get(url);
      await find(By.css("#connection[data-state=online], main:is(.wall, .tv, .embed)"));
      // On `window`, because Firefox gives each script a `globalThis` of its own.
      await read(() => {
        window.faults = [];
        window.addEventListener("error", ({ message }) => window.faults.push(message));
      });
    },
    click: (name) =>
      eventually(() =>
        driver
          .findElement(
            By.xpath(
              `//*[self::button or self::a][normalize-space()="${name}" or @aria-label="${name}"]`,
            ),
          )
          .click(),
      ),
    press: (key) => driver.actions().sendKeys(key).perform(),
    fill: async (selector, text) => (await find(By.css(selector))).sendKeys(text),
    shows: (expected) =>
      eventually(async () => {
        const shown = await board();
        assert.deepEqual(shown, {
          ...shown,
          ...Object.fromEntries(
            Object.entries(expected).map(([name, value]) => [name, `${value}`]),
          ),
        });
      }),
    says: (pattern) =>
      eventually(async () => assert.match(await read(() => document.body.innerText), pattern)),
  };
}
