/** What belongs to this browser, and so not in a link. */

import { Cell } from "./cell";

export const THEMES = ["system", "light", "dark"] as const;
export const REFRESH_SECONDS = [2, 5, 10, 30, 60];

export interface Preferences {
  theme: (typeof THEMES)[number];
  refreshSeconds: number;
  notifications: boolean;
  pins: string[];
}

const KEY = "sermo";

function readStored(): Partial<Record<keyof Preferences, unknown>> {
  try {
    return { ...(JSON.parse(localStorage.getItem(KEY) ?? "{}") as object) };
  } catch {
    return {};
  }
}

function load(): Preferences {
  const stored = readStored();
  return {
    theme: THEMES.find((theme) => theme === stored.theme) ?? "system",
    refreshSeconds: REFRESH_SECONDS.find((seconds) => seconds === stored.refreshSeconds) ?? 10,
    notifications: stored.notifications === true,
    pins: Array.isArray(stored.pins) ? stored.pins.map(String) : [],
  };
}

export const preferences = new Cell(load());

addEventListener("storage", (event) => {
  if (event.key === KEY) preferences.set(load());
});

export function prefer(changes: Partial<Preferences>): void {
  preferences.set({ ...preferences.value, ...changes });
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences.value));
  } catch {
    // Without storage the choice lasts until the page is closed.
  }
}
