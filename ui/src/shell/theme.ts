import { useLayoutEffect } from "preact/hooks";

import { preferences } from "../state/preferences";

/** Keeps `data-theme` on <html> at "light" or "dark". */
export function useTheme(isOurs: boolean): void {
  useLayoutEffect(() => {
    if (!isOurs) return;
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const { theme } = preferences.value;
      document.documentElement.dataset.theme = theme !== "system" ? theme : dark.matches ? "dark" : "light";
    };
    apply();
    dark.addEventListener("change", apply);
    const stopListening = preferences.listen(apply);
    return () => {
      dark.removeEventListener("change", apply);
      stopListening();
    };
  }, [isOurs]);
}
