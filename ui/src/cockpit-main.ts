/** The entry point of the page in Cockpit. */

import { CockpitTransport } from "./api/cockpit";
import { mount } from "./mount";

/** Where Cockpit's shell keeps the user's choice: auto, light or dark. */
const STYLE_KEY = "shell:style";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function followTheme(): void {
  const style = localStorage.getItem(STYLE_KEY) ?? "auto";
  const isDark = style === "auto" ? systemIsDark.matches : style === "dark";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  // The shell paints a new frame's root, in the theme of that moment.
  document.documentElement.style.removeProperty("background");
}

followTheme();
addEventListener("storage", followTheme);
systemIsDark.addEventListener("change", followTheme);

mount(new CockpitTransport(), { embedded: true });
