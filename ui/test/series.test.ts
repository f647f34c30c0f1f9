import assert from "node:assert/strict";
import { test } from "node:test";

import type { SlaSeries } from "../src/api/types";
import { timestamp } from "../src/logic/format";
import { bandOf, countGaps, curve, loneValues, stripCells, tally } from "../src/logic/series";

const MINUTE = 60_000;
const MINUTES = { since: timestamp(0), step_usec: MINUTE * 1000 };

/** One bucket a character: "+" is up, "x" down, "=" observed without a cycle, and "." not observed. */
function cellsOf(buckets: string) {
  const points: SlaSeries["points"] = [...buckets].flatMap((sign, index) => {
    const counts = {
      up: Number(sign === "+"),
      total: Number(sign !== "="),
      down_buckets: Number(sign === "x"),
    };
    return sign === "." ? [] : [{ start: timestamp(index * MINUTE), coverage: 1, ...counts }];
  });
  return stripCells({ ...MINUTES, coverage: 1, points }, buckets.length * MINUTE);
}

test("a cell is green only without downtime, and each band includes its limit", () => {
  const bands = [0, 1, 250, 251, 500, 501, 750, 751, 1000].map((down) => bandOf(1000 - down, 1000));
  assert.deepEqual(bands, ["0", "25", "25", "50", "50", "75", "75", "100", "100"]);
  assert.equal(bandOf(0, 0), "unobserved");
});

test("every bucket shows in the 90 cells, however many there are", () => {
  for (const length of [60, 61, 121, 169, 289, 366]) {
    for (let down = 0; down < length; down++) {
      const cells = cellsOf("+".repeat(down).concat("x").padEnd(length, "+"));
      assert.equal(cells.length, 90);
      assert(
        cells.some((cell) => cell.band !== "0"),
        `bucket ${down} of ${length}`,
      );
      if (length > 90) assert.deepEqual(tally(cells), { up: length - 1, total: length });
    }
  }
});

test("a result stands until the next cycle, but not across a gap", () => {
  const bands = cellsOf("x=.=+=".padEnd(90, ".")).map((cell) => cell.band);
  assert.deepEqual(bands.slice(0, 7), ["100", "100", "unobserved", "unobserved", "0", "0", "unobserved"]);
});

test("a curve is empty where nothing was measured, and a zero is a measurement", () => {
  const points = [1, 2, 4].map((minute) => ({
    start: timestamp(minute * MINUTE),
    n: 1,
    avg: 0,
    min: 0,
    max: 0,
  }));
  const { avg } = curve({ ...MINUTES, unit: "", summary: { count: 3 }, points }, 6 * MINUTE);
  assert.deepEqual(avg, [null, 0, 0, null, 0, null]);
  assert.equal(countGaps(avg), 1);
  assert.deepEqual(loneValues(avg), [4]);
});
