// One session in Cockpit, step by step. test_cockpit.py sets the host up, and afterwards reads its journal.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { given, inHost, launchBrowser, newPage, violations } from "./rig.mjs";

const COCKPIT = "http://127.0.0.1:9090";
const HINT = "Turn on administrative access";
const ARGUMENTS = "sleep 86399";
/** Twice this is less than the page's refresh interval, so only sermod's signals explain two changes in a row. */
const ANNOUNCED_WITHIN = 25_000;

let browser;
let shell;
let page;
let isDerailed = false;
const complaints = [];

const button = (name, within = page) => within.getByRole("button", { name, exact: true });
const link = (name) => page.getByRole("link", { name, exact: true });
const text = (words) => page.getByText(words).first();
const dialog = () => page.getByRole("dialog");
const daemonIs = (word) => page.getByRole("status", { name: "Daemon" }).getByText(word).waitFor();
const mainPid = (unit) => inHost(["systemctl", "show", "--value", "--property=MainPID", unit]);

/** Each goes on from the last, so after a failure the rest would only time out. */
function step(title, body) {
  test(title, async (context) => {
    if (isDerailed) return context.skip();
    isDerailed = true;
    await body();
    assert.deepEqual(complaints, []);
    isDerailed = false;
  });
}

async function findPage() {
  const frame = await shell.waitForSelector('iframe[name$="/sermo"][data-loaded]');
  page = await frame.contentFrame();
}

async function visit(hash, expected) {
  // The view before may have the same text, so it must be gone first.
  await page.evaluate(async (to) => {
    location.hash = to;
    await new Promise((resolve) => addEventListener("hashchange", () => setTimeout(resolve), { once: true }));
  }, hash);
  await page.getByRole("main").getByText(expected).first().waitFor();
  await page.waitForFunction(() => !document.querySelector(".loading"));
  assert.equal(await page.getByText(/could not be loaded|is not available/).count(), 0, hash);
}

async function confirm(opener, verb, expected) {
  await button(opener).click();
  await button(verb, dialog()).click();
  await text(expected).waitFor();
}

async function closeDialog() {
  await shell.keyboard.press("Escape");
  await dialog().waitFor({ state: "hidden" });
}

async function chooseStyle(style) {
  await shell.locator("#toggle-menu").click();
  await shell.locator(`button#${style}`).click();
  await page.locator(`html[data-theme=${style}]`).waitFor();
  await shell.keyboard.press("Escape");
}

before(async () => {
  browser = await launchBrowser();
  shell = await newPage(browser, { viewport: { width: 1500, height: 950 } });
  shell.on("pageerror", (error) => error.stack?.includes("/sermo/") && complaints.push(error.stack));
  shell.on("console", (message) => {
    if (message.type() === "error" && message.location().url.includes("/sermo/"))
      complaints.push(message.text());
  });

  await shell.addInitScript(() => localStorage.setItem("sermo", JSON.stringify({ refreshSeconds: 60 })));
  await shell.goto(`${COCKPIT}/sermo#/services`);
  await shell.locator("#login-user-input").fill(given.user);
  await shell.locator("#login-password-input").fill(given.password);
  await shell.locator("#login-button").click();
  await findPage();
});

after(() => browser.close());

step("the services are listed, and a change shows by itself", async () => {
  await shell.getByRole("link", { name: "Sermo" }).waitFor();
  await link(given.granted).waitFor();
  await daemonIs("Live");
  const shop = page.getByRole("row").filter({ has: link("shop") });

  await inHost(["touch", "/srv/test/sold-out"]);
  await shop.getByText("Failed", { exact: true }).waitFor({ timeout: ANNOUNCED_WITHIN });
  await inHost(["rm", "/srv/test/sold-out"]);
  await shop.getByText("Monitored", { exact: true }).waitFor({ timeout: ANNOUNCED_WITHIN });
});

step("a link to a service outlasts a reload", async () => {
  await link("shop").click();
  await shell.waitForURL(`${COCKPIT}/sermo#/services/shop`);
  await shell.reload();
  await findPage();
  await page.getByRole("heading", { name: "shop", level: 1 }).waitFor();
});

step("limited access has no controls and no arguments, and sermod refuses it", async () => {
  await text(HINT).waitFor();
  await text("/usr/bin/sleep").waitFor();
  assert.equal(await text(ARGUMENTS).count(), 0);
  assert.equal(await page.getByRole("button", { name: /Restart|Stop|Unmonitor|Panic/ }).count(), 0);

  const refusals = await page.evaluate(() => {
    const call = [
      "/org/sermo/Manager1/service/shop",
      "org.sermo.Manager1.Service",
      "Restart",
      [{}],
      { flags: "" },
    ];
    const refusalOf = (options) =>
      window.cockpit
        .dbus("org.sermo.Manager1", options)
        .call(...call)
        .catch((error) => error.name ?? error.problem);
    return Promise.all([{}, { superuser: "require" }].map(refusalOf));
  });
  assert.deepEqual(refusals, [
    "org.freedesktop.DBus.Error.InteractiveAuthorizationRequired",
    "access-denied",
  ]);
});

step("every view has its data", async () => {
  await visit("#/", "nightly dump");
  await visit("#/services/shop", "revive");
  await text(/available in the last 24 hours/).waitFor();
  await text(/avg .* ms/).waitFor();
  await visit("#/watches", "root-disk");
  await visit("#/watches/root-disk", "Used");
  await visit("#/locks", "nightly dump");
  await visit("#/events?service=archive", "nightly dump");
  await visit("#/notifiers", "nowhere");
  await visit("#/inventory", "redis-server");
  await visit("#/daemon", "systemd");
  await text(/avg .* MiB/).waitFor();
});

step("administrative access shows arguments, and restarts", async () => {
  await visit("#/services/shop", "revive");
  await shell.getByText("Limited access", { exact: true }).click();
  await shell.getByLabel(`Password for ${given.user}`).fill(given.password);
  await button("Authenticate", shell).click();
  await text(ARGUMENTS).waitFor();

  for (const name of [given.granted, "shop"]) {
    const earlier = await mainPid(name);
    await visit(`#/services/${name}`, `${name}.service`);
    await confirm("Restart", "Restart", `(was ${earlier.trim()})`);
    assert.notEqual(await mainPid(name), earlier);
    await closeDialog();
  }
});

step("axe finds nothing in either of Cockpit's styles", async () => {
  for (const style of ["dark", "light"]) {
    await chooseStyle(style);
    assert.deepEqual(await violations(page), []);
  }
});

step("the other actions reach sermod", async () => {
  await button("Preflight").click();
  await text("preflight check passes").waitFor();
  await closeDialog();
  await confirm("Unmonitor", "Unmonitor", "monitoring is paused");

  await visit("#/locks", "nightly dump");
  await button("Release backup of archive").click();
  await text("No service is locked").waitFor();
  await visit("#/watches/root-disk", "Used");
  await button("Probe").click();
  await dialog().getByText("Used").first().waitFor();
  await closeDialog();
  await visit("#/notifiers", "nowhere");
  await button("Test nowhere").click();
  await text(/connect/i).waitFor();

  await visit("#/events", "is running as pid");
  await confirm("Delete events…", "Delete", "deleted 0 events");
  await visit("#/daemon", "systemd");
  await confirm("Compact database…", "Compact", "rows rolled up");
  await confirm("Reload configuration…", "Reload", "reloaded");
  await confirm("Panic", "Turn on", "takes no action of its own");
});

step("so do those on buttons, mounts and sessions", async () => {
  await visit("#/services/archive", "Commands");
  await confirm("greet", "Run", /^666$/);
  await closeDialog();

  await visit("#/mounts", "/mnt/spare");
  await confirm("Blockers…", "Alert their terminals", "has a terminal");
  await closeDialog();
  await button("Unmount…").click();
  await page.getByLabel("Detach it lazily").check();
  await button("Unmount", dialog()).click();
  await text("unmounted /mnt/spare lazily").waitFor();
  await confirm("Mount…", "Mount", /^mounted \/mnt\/spare/);

  await visit("#/sessions", "work");
  await confirm(/^Close the SSH/, "Close session", "sent SIGTERM");
  await confirm(/^Close the tmux/, "Close session", "tmux session 7 of root was closed");
  await confirm(/^Close the empty/, "Close session", "No session was found");
});

step("the page leaves a stopped sermod alone, and recovers when it is back", async () => {
  await inHost(["systemctl", "stop", "sermod"]);
  await text("sermod is not running").waitFor();
  await assert.rejects(inHost(["systemctl", "is-active", "sermod"]));
  await inHost(["systemctl", "start", "sermod"]);
  await daemonIs("Live");
  await confirm("End panic", "Turn off", "panic mode is off");
});

step("giving administrative access up takes the controls and the arguments away", async () => {
  await visit("#/services/shop", ARGUMENTS);
  await shell.getByText("Administrative access", { exact: true }).click();
  await button("Limit access", shell).click();

  await text(HINT).waitFor();
  await text(ARGUMENTS).waitFor({ state: "hidden" });
  assert.equal(await button("Restart").count(), 0);
});
