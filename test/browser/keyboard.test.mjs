// Every flow by keyboard alone: nothing here clicks, or puts the focus anywhere by other means than keys.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  button,
  clearFlag,
  link,
  listed,
  lists,
  mainPid,
  region,
  setFlag,
  shows,
  until,
  visit,
} from "./dashboard.mjs";
import { inHost } from "./rig.mjs";

const MAX_TABS = 80;

const dialog = (page) => page.getByRole("dialog");
const result = (page) => page.getByRole("status", { name: "Result" });
const actions = (page) => page.getByRole("group", { name: "Actions" });
const tab = (page, name) => page.getByRole("navigation", { name: "Panels" }).getByRole("link", { name });
const sermoctl = async (...words) => JSON.parse(await inHost(["sermoctl", "--json", ...words]));

/** Tabs until the element has the focus, which must show. */
async function reach(target) {
  await until(() => target.isEnabled(), `${target} to be enabled`);
  const element = await target.elementHandle();
  for (let tabs = 0; tabs < MAX_TABS; tabs++) {
    const next = await element.evaluate((element) => {
      if (element === document.activeElement)
        return getComputedStyle(element).outlineStyle === "none" ? "unseen" : "here";
      const isAhead =
        document.activeElement.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
      return isAhead ? "Tab" : "Shift+Tab";
    });
    assert.notEqual(next, "unseen", `the focus on ${target} does not show`);
    if (next === "here") return;
    await target.page().keyboard.press(next);
  }
  assert.fail(`Tab does not lead to ${target}`);
}

async function press(target, key = "Enter") {
  await reach(target);
  await target.page().keyboard.press(key);
}

/** Into a field; in a list of options it chooses the one that begins so. */
async function type(target, text) {
  await reach(target);
  await target.page().keyboard.type(text);
}

async function escape(page) {
  await page.keyboard.press("Escape");
  await dialog(page).waitFor({ state: "detached" });
}

async function search(page, name, shortcut = "Control+k") {
  await page.keyboard.press(shortcut);
  await type(dialog(page).getByRole("combobox"), name);
  await shows(page.getByRole("option", { selected: true }), name);
  await page.keyboard.press("Enter");
  await shows(page.getByRole("heading", { level: 1 }), name);
}

async function confirm(opener, verb) {
  await press(opener);
  await press(button(dialog(opener.page()), verb));
}

async function operate(page, verb) {
  await confirm(button(actions(page), verb), verb);
  await shows(dialog(page).getByRole("status"), "Done.");
  await escape(page);
}

test("a restart: its gates, a preflight, no cascade, and each step as it happens", async (t) => {
  const page = await visit(t);
  const [app, follower] = [await mainPid("app"), await mainPid("follower")];
  await search(page, "app");

  await setFlag("app-misconfigured");
  await press(button(actions(page), "Restart"));
  const gates = page.getByRole("list", { name: "Gates for your restart" }).getByRole("listitem");
  await gates.filter({ hasText: "Preflight" }).getByRole("img", { name: "Refuses" }).waitFor();
  await shows(page.getByRole("list", { name: "Open gates for automatic restarts" }), "Panic");
  assert(await button(dialog(page), "Restart").isDisabled());

  await clearFlag("app-misconfigured");
  await press(button(dialog(page), "Run preflight"));
  await shows(dialog(page), "Passed.");
  await gates.filter({ hasText: "Preflight" }).getByRole("img", { name: "Passes" }).waitFor();
  await press(page.getByLabel("Also restart follower"), "Space");
  await press(button(dialog(page), "Restart"));

  const step = (title) => dialog(page).getByRole("listitem").filter({ hasText: title });
  await step("Stop the unit").getByRole("img", { name: "Running" }).waitFor();
  assert.equal(await step("Start the unit").count(), 0);
  assert.equal(await actions(page).locator("[aria-disabled=false]").count(), 0);
  await setFlag("app-released");
  await step("Start the unit").getByRole("img", { name: "Done" }).waitFor();
  await shows(dialog(page).getByRole("status"), "Done.");
  await press(button(dialog(page), "Close"));

  await until(async () => (await page.locator(":focus").textContent()) === "Restart", "the focus to return");
  assert.notEqual(await mainPid("app"), app);
  assert.equal(await mainPid("follower"), follower);
});

test("a service's other actions", async (t) => {
  const page = await visit(t, "#/services/app");
  await operate(page, "Reload");
  await operate(page, "Stop");
  assert.deepEqual([await mainPid("app"), await mainPid("follower")], [0, 0]);
  await operate(page, "Start");
  assert.notEqual(await mainPid("follower"), 0);

  await press(button(actions(page), "Preflight"));
  await shows(dialog(page), "Passed.");
  await escape(page);
  await confirm(button(actions(page), "Unmonitor"), "Unmonitor");
  await shows(page, "Not monitored");
  await press(button(actions(page), "Monitor"));
  await button(actions(page), "Unmonitor").waitFor();

  await press(page.getByRole("button", { name: /^well/ }));
  await shows(region(page, "Checks"), "Latency");
  await press(button(page, "1y"));
  await shows(region(page, "History"), "in the last year");

  await search(page, "litter", "Meta+k");
  await shows(region(page, "Processes"), "Stray");
  await operate(page, "Reap");
  await region(page, "Processes").getByText("sleep 7001").waitFor({ state: "detached" });

  await inHost(["systemctl", "kill", "--signal=KILL", "litter"]);
  await operate(page, "Repair");
  assert.notEqual(await mainPid("litter"), 0);
});

test("a watch's actions", async (t) => {
  const page = await visit(t);
  await press(page.getByRole("link", { name: /^\/mnt\/small/ }));
  await press(button(actions(page), "Probe"));
  await shows(dialog(page), "Passed.");
  await escape(page);

  await confirm(button(actions(page), "Expand"), "Expand");
  await shows(dialog(page).getByRole("status"), "tmpfs");
  await escape(page);
  await confirm(button(actions(page), "Unmonitor"), "Unmonitor");
  await press(button(actions(page), "Monitor"));
  await button(actions(page), "Unmonitor").waitFor();
});

test("an array's rebuild and a replica", async (t) => {
  const page = await visit(t, "#/watches/array");
  await press(button(actions(page), "Pause rebuild"));
  assert(await button(dialog(page), "Pause rebuild").isDisabled());
  await type(page.getByLabel("to confirm"), "md_absent");
  await press(button(dialog(page), "Pause rebuild"));
  await shows(dialog(page).getByRole("status"), "there is no array");
  await escape(page);
  await confirm(button(actions(page), "Resume rebuild"), "Resume rebuild");
  await shows(dialog(page).getByRole("status"), "there is no array");
  await escape(page);

  await search(page, "replica");
  await confirm(button(actions(page), "Start replication"), "Start replication");
  await shows(dialog(page).getByRole("status"), "libmariadb");
});

test("a button, a mount and sessions", async (t) => {
  const page = await visit(t, "#/services/markup");
  await confirm(region(page, "Commands").getByRole("button"), "Run");
  await shows(dialog(page).getByRole("status"), "Done.");
  await shows(dialog(page), /^word </);
  await escape(page);

  await press(tab(page, "Mounts"));
  await confirm(button(page, "Blockers…"), "Alert their terminals");
  await shows(dialog(page).getByRole("status"), "has a terminal");
  await escape(page);
  await confirm(button(page, "Unmount…"), "Unmount");
  await shows(dialog(page).getByRole("status"), "in use by 1 process");
  await press(page.getByLabel("End the blockers"), "Space");
  await press(button(dialog(page), "Unmount"));
  await shows(page.getByRole("table"), "Unmounted");
  assert.equal(await mainPid("dweller"), 0);
  await confirm(button(page, "Mount…"), "Mount");
  await shows(page.getByRole("table"), /^Mounted/);

  await press(link(page, "Sessions: 1 SSH, 1 tmux"));
  for (const name of [/^Close the SSH/, /^Close the tmux/, /^Close the empty/]) {
    await confirm(page.getByRole("button", { name }), "Close session");
    await page.getByRole("table").getByRole("button", { name }).waitFor({ state: "detached" });
  }
  await shows(page, "No session was found");
});

test("filters, order, groups, pins and settings", async (t) => {
  const page = await visit(t);
  await press(button(page, "Skip to content"));
  await press(page.getByRole("link", { name: /^Services \d+ of/ }));
  await until(async () => /^name </.test(await listed(page)), "the services in trouble");
  await press(page.getByRole("button", { name: /^All \d/ }));
  await type(page.getByRole("searchbox"), "nginx");
  await lists(page, ["nginx"]);
  await page.keyboard.type("?");
  await press(button(page, "Clear the filters"));

  await type(page.getByLabel("Category", { exact: true }), "shop");
  await press(button(page, "Name"));
  await lists(page, ["app", "follower"]);
  await press(button(page, "Pin follower"));
  await lists(page, ["follower", "app"]);
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Pin follower");
  await press(page.getByLabel("Group by category"), "Space");
  await shows(page.getByRole("table"), "Pinned");

  await press(button(page, "Settings"));
  await type(page.getByLabel("Theme"), "Dark");
  await type(page.getByLabel("Refresh interval"), "30");
  await escape(page);
  await page.reload();
  await lists(page, ["follower", "app"]);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");

  await press(tab(page, "Inventory"));
  await press(button(page, "Applications"));
  await type(page.getByRole("searchbox"), "nginx");
  await press(link(page, "Events of nginx"));
  assert.equal(await page.getByLabel("App", { exact: true }).inputValue(), "nginx");
});

test("panic, locks, notifiers and the daemon", async (t) => {
  const page = await visit(t);
  await confirm(button(page, "Panic"), "Turn on");
  await shows(page.getByRole("alert"), "Panic mode is on");
  assert.match(await inHost(["sermoctl", "panic", "status"]), /\bon\b/);
  await confirm(button(page, "Turn off…"), "Turn off");
  await button(page, "Panic").waitFor();

  await inHost(["sermoctl", "lock", "acquire", "victim", "--name", "old", "--reason", "over", "--ttl", "1s"]);
  await until(
    async () => /expired/.test(await inHost(["sermoctl", "locks", "victim"])),
    "the lock to expire",
  );
  await press(tab(page, "Locks"));
  await press(button(page, "Release old of victim"));
  await button(page, "Release old of victim").waitFor({ state: "detached" });
  assert(await button(page, "Release backup of locked").isDisabled());

  await press(tab(page, "Notifiers"));
  await press(button(page, "Test wall"));
  await shows(result(page), "nobody is logged in");
  await press(button(page, "Dismiss"));

  await press(tab(page, "Daemon"));
  await confirm(button(page, "Reload configuration…"), "Reload");
  await dialog(page).waitFor({ state: "detached" });
  await confirm(button(page, "Compact database…"), "Compact");
  await dialog(page).waitFor({ state: "detached" });
  const events = await sermoctl("events");
  assert(events.some(({ kind }) => kind === "reload") && events.some(({ action }) => action === "compact"));
});

test("the event feed", async (t) => {
  await inHost(["sh", "-ec", "for i in $(seq 26); do sermoctl panic on; sermoctl panic off; done"]);
  const page = await visit(t, "#/events");
  const feed = page.getByRole("list", { name: "Events" });
  const has = (pattern) => async () => {
    const lines = await feed.getByRole("listitem").allTextContents();
    return lines.length > 0 && lines.every((line) => pattern.test(line));
  };
  await press(button(page, "Older"));
  await shows(feed, "Compact");
  await press(button(page, "Newest"));
  await until(has(/Panic/), "the newest events");

  await type(page.getByLabel("Kind"), "action");
  await type(page.getByLabel("Status"), "ok");
  await type(page.getByLabel("Time"), "Last h");
  await type(page.getByLabel("Service"), "litter");
  await until(has(/litter.*action · ok/s), "the operations of one service");
  await press(page.getByLabel("Only alerts and errors"), "Space");
  await press(button(page, "Clear the filters"));
  await type(page.getByLabel("Watch"), "nagging");
  await until(has(/nagging/), "the events of one watch");

  await press(button(page, "Delete events…"));
  await type(page.getByLabel("Which events"), "All");
  await press(button(dialog(page), "Delete"));
  await shows(page, "No events match");
});
