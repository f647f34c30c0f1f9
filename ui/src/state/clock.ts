/** The daemon's clock. The browser's may be wrong, so it only measures the time since the daemon last spoke. */

import { useEffect, useState } from "preact/hooks";

import type { Timestamp } from "../api/types";
import { Cell } from "./cell";

/** The daemon gives whole seconds, and its answer takes time: following each would make ages step back. */
const TOLERANCE_MS = 2000;

let offset = 0;
const tick = new Cell(0);
setInterval(() => tick.set(tick.value + 1), 1000);

export function setClock(time: Timestamp): void {
  const measured = Date.parse(time) - Date.now();
  if (measured > offset || measured < offset - TOLERANCE_MS) offset = measured;
}

export function now(): number {
  return Date.now() + offset;
}

/** Draws the component again whenever the passing time changes that text. */
export function useClockText(describe: (now: number) => string): string {
  const text = describe(now());
  const [, setShown] = useState(text);
  useEffect(() => tick.listen(() => setShown(describe(now()))), [describe]);
  return text;
}
