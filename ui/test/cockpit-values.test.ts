import assert from "node:assert/strict";
import { test } from "node:test";

import { fromDictionary, pathLabel, toDictionary } from "../src/api/cockpit-values";

test("a name becomes the label that sd-bus gives it", () => {
  const labels = {
    redis: "redis",
    "3proxy9": "_33proxy9",
    "pg@15-a_b:c": "pg_4015_2da_5fb_3ac",
    é: "_c3_a9",
    "": "_",
  };

  for (const [name, label] of Object.entries(labels)) assert.equal(pathLabel(name), label);
});

test("times become text at any depth, unless they are 0 or only look like times", () => {
  const time = { t: "t", v: 1_700_000_000_999_999 };
  const reply = {
    started_at: time,
    finished_at: { t: "t", v: 0 },
    step_usec: { t: "t", v: 60_000_000 },
    points: { t: "aa{sv}", v: [{ start: time }] },
    data: { t: "a{sv}", v: { time: { t: "x", v: 5 } } },
    reasons: { t: "as", v: ["one"] },
  };

  assert.deepEqual(fromDictionary(reply), {
    started_at: "2023-11-14T22:13:20Z",
    step_usec: 60_000_000,
    points: [{ start: "2023-11-14T22:13:20Z" }],
    data: { time: 5 },
    reasons: ["one"],
  });
});

test("an option without a value is left out, but false is a value", () => {
  const options = toDictionary({ cascade: ["b", false], name: ["s", ""], before: ["t", undefined] });

  assert.deepEqual(options, { cascade: { t: "b", v: false } });
});
