// What bounds the page's work with a thousand services. tools/bench-dashboard measures the time.

import assert from "node:assert/strict";
import { test } from "node:test";

import { button, kill, listed, lists, pollSeldom, shows, until, visit } from "./dashboard.mjs";
import { startProxy } from "./proxy.mjs";
import { given } from "./rig.mjs";

const isHistory = (path) => path.includes("/sla?");
const isChanges = (path) => path.startsWith("api/changes");

test("rows, requests and refetches are bounded", async (t) => {
  const proxy = await startProxy(t);
  const asked = (test) => proxy.exchanges.filter(({ path }) => test(path));
  const page = await visit(t, "#/services", { url: proxy.url, prepare: pollSeldom });
  await shows(page, `1–50 of ${given.services.toLocaleString("en")}`);
  await shows(page.getByRole("status", { name: "Daemon" }), "Live");
  await page.getByRole("row").nth(5).locator(".strip-cells").waitFor();
  assert.equal((await listed(page)).length, 50);
  assert.equal(await page.getByRole("link", { name: /^(Containers|Virtual|Mounts|Sessions)/ }).count(), 0);

  await kill("victim");
  await shows(page.getByRole("row").nth(1), "Failed");
  await page.getByRole("row").nth(1).locator(".strip-cells").waitFor();
  const [whole, ...later] = asked(isChanges);
  const refetched = later.reduce((sum, { bytes }) => sum + bytes, 0);
  t.diagnostic(`${whole.bytes} bytes at first, and ${refetched} in ${later.length} refreshes`);
  assert(whole.bytes < 1_000_000);
  assert(Math.max(...later.map(({ bytes }) => bytes)) < whole.bytes / 50);

  const strips = asked(isHistory).map(({ path }) => path);
  assert(strips.length < 20, `${strips.length} strips were fetched`);
  assert(asked(isHistory).every(({ others }) => others.filter(isHistory).length < 3));
  assert(asked(isChanges).every(({ others }) => !others.some(isChanges)));
  assert((await page.locator("*").count()) < 5000);

  await button(page, "Next page").press("Enter");
  await shows(page, "51–100");
  await page.getByRole("searchbox").fill("s999");
  await lists(page, ["s999"]);

  await page.goto(`${proxy.url}#/`);
  await until(async () => (await page.locator(".calm li").count()) === 20, "the overview's first rows");
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("s777");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("heading", { level: 1 }), "s777");
  assert.equal(asked((path) => path === "api/changes").length, 1);
});
