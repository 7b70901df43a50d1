// The style sheets and scripts use nothing that Firefox 115 or Safari 16 lacks.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { transformSync } from "esbuild";

import { ROOT } from "../support/relay.js";

/** Features that would break a rule or a script. Those that only add polish, such as `text-wrap`, are allowed. */
const TOO_NEW = {
  css: [
    /light-dark\(/,
    /@media[^{]*[<>]/,
    /:(has|dir|state)\(/,
    /:(popover-open|open|user-valid|user-invalid)\b/,
    /@(scope|starting-style|property|position-try)\b/,
    /@container[^{]*style\(/,
    /\b(rgb|hsl|hwb|lab|lch|oklab|oklch|color)\(from\b/,
    /\b(round|mod|rem|abs|sign|pow|sqrt|hypot|anchor|calc-size|if)\(/,
    /\d(lh|rlh|cap|rcap|rch|rex|ric)\b/,
    /(?<![\w-])(zoom|field-sizing|content-visibility|anchor-name|position-anchor|position-area|text-wrap-mode|white-space-collapse)\s*:/,
  ],
  js: [
    /\.aria[A-Z]\w*/,
    /\.(show|hide|toggle)Popover\b/,
    /\b(Object|Map)\.groupBy\b/,
    /\b(Promise\.(withResolvers|try)|URL\.parse|AbortSignal\.any|Intl\.Segmenter)\b/,
    /\.(checkVisibility|startViewTransition|isWellFormed|toWellFormed|union|intersection|difference)\(/,
    /\brequestIdleCallback\b/,
  ],
};

/** The features in `source` that are too new. */
function tooNew(source, loader) {
  const compile = (target) =>
    transformSync(source, { loader, target, minifyWhitespace: true }).code;
  const code = compile("esnext");
  const found = TOO_NEW[loader].flatMap((pattern) => code.match(pattern)?.[0] ?? []);
  // esbuild rewrites the syntax that it is told is unsupported, so any difference shows a use of it.
  const withoutNesting = () =>
    transformSync(source, { loader, supported: { nesting: false }, minifyWhitespace: true }).code;
  if (loader === "css" && withoutNesting() !== code) found.push("nesting");
  if (loader === "js" && compile(["firefox115", "safari16"]) !== code) found.push("syntax");
  return found;
}

test("the check finds features that are too new, and ignores comments", () => {
  const cases = [
    ["css", "a { color: light-dark(red, blue) }", ["light-dark("]],
    ["css", "a:has(b), a:popover-open { top: 0 }", [":has(", ":popover-open"]],
    ["css", "a { b { top: 0 } }", ["nesting"]],
    ["css", "a { @media print { top: 0 } }", ["nesting"]],
    ["css", "@media (width > 1px) { a { top: 0 } }", ["@media(width>"]],
    ["css", "/* :has() */ @media print { @media (min-height: 1px) { a > b { top: 1rem } } }", []],
    ["js", "node.ariaLabel = name;", [".ariaLabel"]],
    ["js", "{ using file = open(); }", ["syntax"]],
  ];
  for (const [loader, source, expected] of cases)
    assert.deepEqual(tooNew(source, loader), expected, source);
});

for (const loader of ["css", "js"]) {
  test(`no .${loader} file that a browser gets needs a newer one`, () => {
    const files = globSync(`{frontend,server,crates}/**/*.${loader}`, { cwd: ROOT });
    assert.ok(files.length >= 3, `found only ${files}`);
    const uses = files.flatMap((file) =>
      tooNew(readFileSync(join(ROOT, file), "utf8"), loader).map(
        (feature) => `${file}: ${feature}`,
      ),
    );
    assert.deepEqual(uses, []);
  });
}

test("the page's Rust code uses no popover, and no selector or media query that needs a newer browser", () => {
  const tooNewInRust = /popover|:has\(|\((width|height) *[<>]/i;
  const files = globSync("frontend/src/**/*.rs", { cwd: ROOT });
  assert.ok(files.length > 0);
  assert.deepEqual(
    files.filter((file) => tooNewInRust.test(readFileSync(join(ROOT, file), "utf8"))),
    [],
  );
});
