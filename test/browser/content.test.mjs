// What the page shows, to whom, and what it weighs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, link, listed, lists, region, shows, until, visit } from "./dashboard.mjs";
import { startProxy } from "./proxy.mjs";
import { given } from "./rig.mjs";

test("it weighs under 150 KB as it is sent", async (t) => {
  const proxy = await startProxy(t);
  await visit(t, "", { url: proxy.url });
  const files = proxy.exchanges.filter(({ path }) => !path.startsWith("api/"));
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  assert(files.some(({ path, bytes }) => path === "app.js" && bytes > 10_000));
  assert(bytes < 150_000, `${bytes} bytes`);
  t.diagnostic(`${bytes} bytes`);
});

test("markup in a name, a banner, command output or a link stays text", async (t) => {
  const page = await visit(t, "#/services/markup");
  const staysText = async (part, prefix) => {
    await shows(part, `${prefix} ${given.markup}`);
    assert.equal(await page.locator("b, img[src=x]").count(), 0);
  };
  await staysText(page.getByRole("heading", { level: 1 }), "name");
  await page.getByRole("button", { name: /^greeting/ }).click();
  await staysText(region(page, "Checks"), "banner");
  await page.getByRole("button", { name: /^script/ }).click();
  await staysText(page.locator("pre"), "output");

  await button(page, `label ${given.markup}`).click();
  await staysText(page.getByRole("dialog"), "label");
  await staysText(page.getByRole("dialog"), "word");
  await button(page, "Cancel").click();
  await button(page, "Restart").click();
  await staysText(page.getByRole("dialog"), "name");
  for (const [hash, prefix] of [
    ["#/", "name"],
    ["#/services", "name"],
    ["#/sessions", "session"],
    ["#/events?service=markup", "output"],
  ]) {
    await page.goto(given.url + hash);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await staysText(page.getByRole("main"), prefix);
  }
  await page.goto(`${given.url}#/services/${encodeURIComponent(`link ${given.markup}`)}`);
  await staysText(page.getByRole("main"), "link");
});

/** Whether anything in the colour of the line is drawn at each of these shares of the time axis. */
function inkAt(plot, shares) {
  return plot.evaluate((element, shares) => {
    const canvas = element.querySelector("canvas");
    const area = element.querySelector(".u-over");
    return shares.map((share) => {
      const x = area.offsetLeft + share * area.offsetWidth;
      const { data } = canvas.getContext("2d").getImageData(x, area.offsetTop, 1, area.offsetHeight);
      return data.some((red, index) => index % 4 === 0 && data[index + 2] > red + 80);
    });
  }, shares);
}

test("a gap is a gap in the graph and in the strip, and downtime is told in words", async (t) => {
  const page = await visit(t, "#/services/follower", { viewport: { width: 1280, height: 1400 } });
  const [down, before, during, after] = [18.5, 16, 12, 6].map((hoursAgo) => 1 - hoursAgo / 24);

  const plot = page.getByRole("img", { name: /^Latency .* average 5 ms/ });
  await until(async () => (await inkAt(plot, [before]))[0], "the line");
  assert.deepEqual(await inkAt(plot, [before, during, after]), [true, false, true]);

  const strip = page.getByRole("img", {
    name: /^9\d\.\d\d% available .* 60 minutes with a failure.* 83% of the time/,
  });
  await strip.waitFor();
  const cells = await strip.locator("i").evaluateAll((all) =>
    all.map((cell) => ({
      height: cell.offsetHeight,
      isHatched: getComputedStyle(cell).backgroundImage !== "none",
      title: cell.title,
    })),
  );
  const at = (share) => cells[Math.floor(share * cells.length)];
  assert.equal(cells.length, 90);
  assert.deepEqual(
    [before, during, after].map((share) => at(share).isHatched),
    [false, true, false],
  );
  assert.match(at(during).title, /not observed/);
  assert.match(at(down).title, / 0\.00% available/);
  assert(at(down).height > at(before).height);
});

test("a link brings another person to the same view", async (t) => {
  const page = await visit(t, "#/services");
  await page.getByLabel("Category", { exact: true }).selectOption("shop");
  await button(page, "Name").click();
  await button(page, "Name").click();
  await button(page, "7d").click();
  await lists(page, ["follower", "app"]);

  const other = await visit(t, new URL(page.url()).hash, { as: "guest" });
  assert.deepEqual(await listed(other), ["follower", "app"]);
  await link(other, "follower").click();
  await other.waitForURL(`${given.url}#/services/follower?range=7d`);
  await shows(region(other, "History"), "available in the last 7 days");
  await other.goBack();
  await lists(other, ["follower", "app"]);
});

test("containers and virtual machines have lists of their own, and no reload or reap", async (t) => {
  const page = await visit(t);
  await link(page, "Containers").click();
  await lists(page, ["crate"]);
  await link(page, "Virtual machines").click();
  await lists(page, ["guest"]);
  await link(page, "guest").click();
  await button(page, "Resume").waitFor();
  assert.equal(await page.getByRole("button", { name: /^(Reload|Reap)/ }).count(), 0);
});

test("times are UTC, and ages are the daemon's, wherever and whenever the browser is", async (t) => {
  const prepare = (page) => page.clock.setSystemTime("2001-01-01");
  const page = await visit(t, "#/services/markup", { timezoneId: "Asia/Kathmandu", prepare });
  const [age, moment] = await page.getByRole("article").locator("time").all();
  await until(async () => /^[1-9]\d?[sm]$/.test(await age.textContent()), "an age of seconds or minutes");
  assert(
    (await moment.textContent()).endsWith(`${(await moment.getAttribute("datetime")).slice(11, 19)} UTC`),
  );
});

test("a guest gets no control, no arguments and no output", async (t) => {
  const page = await visit(t, "", { as: "guest" });
  const controls = new RegExp(
    "^(Re(start|load|sume|pair|ap|lease)|Start|Stop|Preflight|Unmonitor|Panic|Probe|Test|Delete|Compact" +
      "|Mount|Unmount|Blockers|Close|label)",
  );
  await link(page, "Sign in").waitFor();
  for (const [hash, text] of [
    ["#/", "What is wrong"],
    ["#/watches/disk", "Readings"],
    ["#/mounts", "/mnt/spare"],
    ["#/sessions", "No. 7"],
    ["#/events", "firing"],
    ["#/locks", "nightly dump"],
    ["#/notifiers", "wall"],
    ["#/daemon", "Kernel"],
    ["#/services/markup", "/usr/bin/python3"],
  ]) {
    await page.goto(given.url + hash);
    await shows(page.getByRole("main"), text);
    assert.deepEqual(await page.getByRole("button", { name: controls }).allTextContents(), [], hash);
  }
  await page.getByRole("button", { name: /^script/ }).click();
  assert.doesNotMatch(await page.getByRole("main").textContent(), /greeter\.py|output </);
});
