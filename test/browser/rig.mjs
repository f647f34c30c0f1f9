// What a browser test has to work with. test/integration/browser.py runs it in a test host's network.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

// They are in ui/node_modules, or in NODE_PATH.
const require = createRequire(new URL("../../ui/package.json", import.meta.url));
const { chromium } = require("playwright-core");

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

assert(process.env.SERMO_RIG, "these tests need a host; run: sudo tools/test integration");
const rig = JSON.parse(process.env.SERMO_RIG);

/** The keyword arguments of run_in_browser(). */
export const given = rig.given;

/** The longest wait for anything, in milliseconds. */
export const PATIENCE = rig.patience * 1000;

/** Runs a command in the host as root, and gives its output. Rejects if it fails. */
export function inHost(argv, { input = "" } = {}) {
  const [program, ...words] = [...rig.command_line, ...argv];
  return new Promise((resolve, reject) => {
    const child = execFile(program, words, { timeout: 2 * PATIENCE }, (error, stdout, stderr) => {
      if (error) reject(new Error(`${argv.join(" ")}: exit ${error.code}\n${stdout}${stderr}`));
      else resolve(stdout);
    });
    // A command that reads nothing may be gone already.
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

function onPath(name) {
  const found = process.env.PATH.split(":")
    .map((directory) => path.join(directory, name))
    .find(existsSync);
  assert(found, `${name} is not installed`);
  return found;
}

/** One is enough for a file, which must close it. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: onPath("chromium"),
    // Playwright itself turns off the first run, background networking, updates and synchronisation.
    args: ["--disable-gpu", "--disable-quic"],
    timeout: PATIENCE,
  });
}

/** A page with cookies and credentials of its own. The options are those of browser.newContext(). */
export function newPage(browser, options = {}) {
  return browser.newPage(options).then((page) => {
    page.setDefaultTimeout(PATIENCE);
    return page;
  });
}

/** What axe finds against WCAG 2.2 AA in a page or a frame, one line for each element. */
export async function violations(page) {
  // Unlike a script element, this is not subject to the page's content security policy.
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
  }
  return page.evaluate(async (tags) => {
    const found = await window.axe.run({ runOnly: tags, resultTypes: ["violations"], preload: false });
    return found.violations.flatMap((rule) =>
      rule.nodes.map((node) => `${rule.id} at ${node.target.join(" ")}: ${node.failureSummary}`),
    );
  }, WCAG_22_AA);
}
