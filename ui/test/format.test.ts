import assert from "node:assert/strict";
import { test } from "node:test";

import { age, availability, duration, measure, moment } from "../src/logic/format";

test("availability is 100% only without a failure", () => {
  assert.equal(availability(1_000_000, 1_000_000), "100%");
  assert.equal(availability(999_999, 1_000_000), "99.99%");
  assert.equal(availability(50, 60), "83.33%");
  assert.equal(availability(0, 0), "–");
});

test("a duration has two units at most", () => {
  assert.deepEqual([0, 0.3, 59, 60, 3725, 86_400, 90_061].map(duration), [
    "0s",
    "300ms",
    "59s",
    "1m",
    "1h 2m",
    "1d",
    "1d 1h",
  ]);
  assert.deepEqual([-5000, 59_999, 119_000].map(age), ["0s", "59s", "1m"]);
});

test("a measure has its unit", () => {
  assert.equal(measure(1023, "bytes"), "1,023 B");
  assert.equal(measure(1536, "bytes/s"), "1.5 KiB/s");
  assert.equal(measure(12.345, "ms"), "12.3 ms");
  assert.equal(measure(0, "%"), "0%");
  assert.equal(measure(undefined, "%"), "–");
});

test("a moment names its day and year when they are not today's", () => {
  const now = Date.parse("2025-03-02T00:10:00Z");
  assert.equal(moment(Date.parse("2025-03-02T00:00:01Z"), now), "00:00:01");
  assert.equal(moment(Date.parse("2025-03-01T23:59:59Z"), now), "1 Mar 23:59:59");
  assert.equal(moment(Date.parse("2024-03-02T00:00:00Z"), now), "2 Mar 2024 00:00:00");
});
