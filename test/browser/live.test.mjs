// The page follows the host without a reload, whatever becomes of its connection.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, clearFlag, kill, pollSeldom, region, setFlag, shows, until, visit } from "./dashboard.mjs";
import { startProxy } from "./proxy.mjs";
import { inHost } from "./rig.mjs";

const daemonStatus = (page) => page.getByRole("status", { name: "Daemon" });
const card = (page, name) => page.getByRole("article", { name, exact: true });
const isStream = (path) => path === "api/stream";

test("a killed service turns red, and with the stream cut polling takes over", async (t) => {
  const proxy = await startProxy(t);
  const page = await visit(t, "", { url: proxy.url, prepare: pollSeldom });
  await shows(daemonStatus(page), "Live");
  await page.evaluate(() => (window.isFirstLoad = true));
  await button(page, "Settings").focus();

  await kill("victim");
  const badge = card(page, "victim").getByText("Failed", { exact: true });
  const colour = await badge.evaluate((element) => getComputedStyle(element).color);
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  assert(red > 2 * green && red > 2 * blue, colour);
  await shows(card(page, "victim"), "No rule acts on this service");

  proxy.block(isStream);
  await shows(daemonStatus(page), "Polling");
  await inHost(["systemctl", "start", "victim"]);
  await card(page, "victim").waitFor({ state: "detached" });

  proxy.block(() => true);
  await shows(page.getByRole("alert"), "The connection is lost");
  await shows(page.getByRole("heading", { level: 1 }), "Last seen");

  proxy.block(() => false);
  await shows(daemonStatus(page), "Live");
  assert(await page.evaluate(() => window.isFirstLoad));
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Settings");
});

test("a rule's restart shows step by step, and then why Sermo holds back", async (t) => {
  const page = await visit(t);
  await setFlag("healer-sick");
  const running = region(page, "Restarting healer")
    .getByRole("listitem")
    .filter({ hasText: "Stop the unit" });
  await running.getByRole("img", { name: "Running" }).waitFor();

  await setFlag("healer-released");
  await running.waitFor({ state: "detached" });
  await shows(card(page, "healer"), /cooldown.*may act again in (59m|1h)/);
  await clearFlag("healer-sick");
  await card(page, "healer").waitFor({ state: "detached" });
});

test("notifications come once they are asked for, and a hidden tab keeps its stream only for them", async (t) => {
  const proxy = await startProxy(t);
  const hasStream = () => proxy.exchanges.some(({ path, isOpen }) => isOpen && isStream(path));
  // A headless browser has no desktop to notify, and no hidden tabs.
  const prepare = (page) =>
    page.addInitScript(() => {
      window.notified = [];
      window.Notification = class extends EventTarget {
        static requestPermission = async () => "granted";
        constructor(title) {
          super();
          window.notified.push(title);
        }
      };
      window.hide = (hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      };
    });
  const page = await visit(t, "", { url: proxy.url, prepare });
  await setFlag("app-sick");
  await card(page, "app").waitFor();

  await until(hasStream, "the stream");
  await page.evaluate(() => window.hide(true));
  await until(() => !hasStream(), "the stream to be given up");
  await button(page, "Settings").click();
  await page.getByLabel("Notify me").check();
  await until(hasStream, "the stream to be back");

  await clearFlag("app-sick");
  await until(() => page.evaluate(() => window.notified.length > 0), "a notification");
  assert.match(String(await page.evaluate(() => window.notified)), /^app recovered on [^,]+$/);
});

test("once its password is refused the page stops asking", async (t) => {
  const proxy = await startProxy(t);
  const page = await visit(t, "#/daemon", { url: proxy.url, prepare: (page) => page.clock.install() });
  await shows(daemonStatus(page), "Live");
  proxy.forgetsPassword = true;
  await page.clock.fastForward("00:20");
  await shows(page.getByRole("alert"), "You are signed out");
  await button(page, "Sign in").waitFor();
  await until(() => !proxy.exchanges.some(({ isOpen }) => isOpen), "its requests to end");

  await page.evaluate(() => {
    window.asked = [];
    window.fetch = window.EventSource = function (url) {
      window.asked.push(String(url));
    };
  });
  await page.clock.runFor("02:00");
  assert.deepEqual(await page.evaluate(() => window.asked), []);
});
