/** Lays stored buckets out in time, for strips and graphs. What was not observed stays empty. */

import type { MetricSeries, SlaSeries, Timestamp } from "../api/types";

export const CELLS = 90;

/** The share of downtime is zero, or up to that many percent. */
export type Band = "unobserved" | "0" | "25" | "50" | "75" | "100";

export interface Cell {
  start: number;
  end: number;
  up: number;
  total: number;
  band: Band;
}

interface Series<P> {
  since: Timestamp;
  step_usec: number;
  points: P[];
}

/** One entry for each bucket from the series' start until now. */
function timeline<P extends { start: Timestamp }>(series: Series<P>, now: number) {
  const since = Date.parse(series.since);
  const step = series.step_usec / 1000;
  const buckets = new Array<P | undefined>(Math.max(1, Math.ceil((now - since) / step))).fill(undefined);
  for (const point of series.points) buckets[Math.round((Date.parse(point.start) - since) / step)] = point;
  return { since, step, buckets: Array.from(buckets) };
}

export function bandOf(up: number, total: number): Band {
  const down = total - up;
  if (total === 0) return "unobserved";
  if (down === 0) return "0";
  if (down * 4 <= total) return "25";
  if (down * 2 <= total) return "50";
  return down * 4 <= total * 3 ? "75" : "100";
}

/** A cell is a whole number of buckets; where there are fewer than cells, neighbours show the same one. */
export function stripCells(series: SlaSeries, now: number): Cell[] {
  const { since, step, buckets } = timeline(series, now);
  let standing: Band = "unobserved";

  return Array.from({ length: CELLS }, (_, index) => {
    const first = Math.floor((index * buckets.length) / CELLS);
    const last = Math.max(first + 1, Math.floor(((index + 1) * buckets.length) / CELLS));
    const points = buckets.slice(first, last).filter((point) => point !== undefined);
    const { up, total } = tally(points);
    // Between two cycles that are far apart, the earlier result stands.
    if (total > 0 || points.length === 0) standing = bandOf(up, total);
    return { start: since + first * step, end: since + last * step, up, total, band: standing };
  });
}

export function tally(points: { up: number; total: number }[]): { up: number; total: number } {
  return {
    up: points.reduce((sum, point) => sum + point.up, 0),
    total: points.reduce((sum, point) => sum + point.total, 0),
  };
}

export interface Curve {
  /** In seconds. */
  times: number[];
  avg: (number | null)[];
  min: (number | null)[];
  max: (number | null)[];
}

export function curve(series: MetricSeries, now: number): Curve {
  const { since, step, buckets } = timeline(series, now);
  return {
    times: buckets.map((_, index) => (since + index * step) / 1000),
    avg: buckets.map((point) => point?.avg ?? null),
    min: buckets.map((point) => point?.min ?? null),
    max: buckets.map((point) => point?.max ?? null),
  };
}

/** Those between two measurements. */
export function countGaps(values: (number | null)[]): number {
  const runs = values.filter((value, index) => value !== null && (values[index - 1] ?? null) === null);
  return Math.max(0, runs.length - 1);
}

/** The indices of values without a neighbour, which a line would not show. */
export function loneValues(values: readonly (number | null | undefined)[]): number[] {
  const has = (index: number) => typeof values[index] === "number";
  return values.flatMap((_, index) => (has(index) && !has(index - 1) && !has(index + 1) ? [index] : []));
}
