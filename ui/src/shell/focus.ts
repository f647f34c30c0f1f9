import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { useCell } from "../state/cell";
import { preferences } from "../state/preferences";

/** A browser drops the focus of a row that moves, as when a refresh or a pin changes the order. This puts it back. */
export function useKeptFocus(fallback: RefObject<HTMLElement | null>): void {
  const focused = document.activeElement;
  useCell(preferences);
  useLayoutEffect(() => {
    if (document.activeElement !== document.body || focused === document.body) return;
    const heir = focused instanceof HTMLElement && focused.isConnected ? focused : fallback.current;
    heir?.focus({ preventScroll: true });
  });
}
