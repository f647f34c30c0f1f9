import assert from "node:assert/strict";
import { test } from "node:test";

import { href, parseRoute } from "../src/logic/route";

test("an address is short", () => {
  assert.equal(href(""), "#/");
  assert.equal(href("services", "nginx", { range: "7d", q: "" }), "#/services/nginx?range=7d");
});

test("any name and any filter come back as they were", () => {
  const text = "a/b?c=d&e#f %41+ü";
  assert.deepEqual(parseRoute(href("watches", text, { q: text })), {
    view: "watches",
    name: text,
    params: { q: text },
  });
});

test("a damaged address still leads somewhere", () => {
  assert.deepEqual(parseRoute(""), { view: "", params: {} });
  assert.deepEqual(parseRoute("#/services/100%"), { view: "services", name: "100%", params: {} });
});
