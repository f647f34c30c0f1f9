// Every view and dialog against WCAG 2.2 AA, in both themes. The dark one is also the one on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, shows, visit } from "./dashboard.mjs";
import { given, violations } from "./rig.mjs";

/** Each with a text that is there once it has loaded. */
const VIEWS = [
  ["#/", "Volumes"],
  ["#/services?group=category", "Shop"],
  ["#/services?q=nothing", "No services match"],
  ["#/services/locked", "nightly dump"],
  ["#/services/markup", "greeter.py"],
  ["#/services/gone", "There is no service"],
  ["#/containers", "crate"],
  ["#/mounts", "/mnt/spare"],
  ["#/sessions", "Detached"],
  ["#/watches", "nagging"],
  ["#/watches/disk", "Readings"],
  ["#/events", "by UID 0"],
  ["#/locks", "nightly dump"],
  ["#/notifiers", "wall"],
  ["#/inventory?kind=apps", "/usr/sbin/nginx"],
  ["#/daemon", "Kernel"],
];

const DIALOGS = [
  ["#/services/locked", "Restart", "would refuse"],
  ["#/services/app", "Preflight", "Passed"],
  ["#/services/markup", /^label/, "at most"],
  ["#/mounts", "Unmount…", "working directory"],
  ["#/daemon", "Compact database…", "to delete"],
  ["#/daemon", "Panic", "after a reboot"],
  ["#/daemon", "Settings", "Refresh interval"],
  ["#/daemon", "Search", "nagging"],
];

/** Verdicts that lack a shape or a word, and whatever makes the page scroll sideways. */
function flaws(page) {
  return page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    const mute = [...document.querySelectorAll(".status")].filter(
      (status) => !status.querySelector("svg") || !(status.textContent || status.ariaLabel),
    );
    return [...mute.map((status) => status.className), ...(scrollWidth > clientWidth ? ["too wide"] : [])];
  });
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`the ${colorScheme} theme at ${width} pixels`, async (t) => {
    const page = await visit(t, "", { colorScheme, viewport: { width, height: 900 } });
    const found = [];
    const judge = async (what) => {
      found.push(...[...(await violations(page)), ...(await flaws(page))].map((line) => `${what}: ${line}`));
    };
    assert.equal(await page.locator("html").getAttribute("data-theme"), colorScheme);

    for (const [hash, text] of VIEWS) {
      await page.goto(given.url + hash);
      await shows(page.getByRole("main"), text);
      if (hash === "#/services/markup") await page.getByRole("button", { name: /^script/ }).click();
      await judge(hash);
    }
    for (const [hash, opener, text] of DIALOGS) {
      await page.goto(given.url + hash);
      await button(page, opener).click();
      await shows(page.getByRole("dialog"), text);
      await judge(opener);
      await page.keyboard.press("Escape");
    }
    assert.deepEqual(found, []);
  });
}

test("each state has a shape of its own", async (t) => {
  const page = await visit(t);
  const shape = (word) =>
    page
      .getByRole("main")
      .locator(".status")
      .filter({ hasText: word })
      .or(page.getByRole("img", { name: word }));
  const shapes = new Set();
  for (const word of ["Monitored", "Warning", "Failed"]) {
    shapes.add(await shape(word).locator("path").first().getAttribute("d"));
  }
  assert.equal(shapes.size, 3);
});
