// The words that the dashboard's tests share.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { given, inHost, launchBrowser, newPage, PATIENCE } from "./rig.mjs";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/**
 * Opens the dashboard for the length of a test, which fails if the page logs an error, breaks its content
 * security policy, opens an alert or asks another origin for anything.
 */
export async function visit(t, hash = "", { as = "admin", url = given.url, prepare, ...options } = {}) {
  const httpCredentials = { username: "anyone", password: given[as] };
  const page = await newPage(browser, {
    httpCredentials,
    locale: "en-GB",
    reducedMotion: "reduce",
    ...options,
  });
  const complaints = [];

  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("dialog", (dialog) => complaints.push(`an alert: ${dialog.message()}`));
  page.on(
    "request",
    (request) => request.url().startsWith(url) || complaints.push(`asked for ${request.url()}`),
  );
  page.on("console", (message) => {
    // Chromium logs each refused action, and each connection that a test's proxy cuts.
    const isExpected = url !== given.url ? /Failed to load resource/ : /status of 409/;
    if (message.type() === "error" && !isExpected.test(message.text())) {
      complaints.push(`${message.text()} at ${message.location().url}`);
    }
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });

  await prepare?.(page);
  await page.goto(url + hash);
  await page.getByRole("navigation", { name: "Panels" }).waitFor();
  return page;
}

export async function until(condition, what) {
  const deadline = Date.now() + PATIENCE;
  while (!(await condition())) {
    assert(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(50);
  }
}

/** Waits until the text is somewhere in that part of the page. */
export function shows(part, text) {
  return part.getByText(text).filter({ visible: true }).first().waitFor();
}

export function button(part, name) {
  return part.getByRole("button", { name, exact: true });
}

export function link(part, name) {
  return part.getByRole("link", { name, exact: true });
}

export function region(page, name) {
  return page.getByRole("region", { name, exact: true });
}

/** The names in the table of services or watches, from the top. */
export function listed(page) {
  return page.locator("tbody a.name").allTextContents();
}

export function lists(page, names) {
  return until(async () => String(await listed(page)) === String(names), `the list to be ${names}`);
}

export function setFlag(name) {
  return inHost(["touch", `${given.scratch}/${name}`]);
}

export function clearFlag(name) {
  return inHost(["rm", "-f", `${given.scratch}/${name}`]);
}

export async function mainPid(unit) {
  return Number(await inHost(["systemctl", "show", "--value", "--property", "MainPID", unit]));
}

export function kill(unit) {
  return inHost(["systemctl", "kill", "--signal=KILL", unit]);
}

/** Has the page poll so seldom that whatever a test sees in time was announced, or fetched in an emergency. */
export async function pollSeldom(page) {
  await page.addInitScript(() => localStorage.setItem("sermo", JSON.stringify({ refreshSeconds: 60 })));
  page.setDefaultTimeout(Math.min(PATIENCE, 45_000));
}
