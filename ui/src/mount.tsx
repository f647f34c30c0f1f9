import "./theme.css";
import "./base.css";

import { render } from "preact";

import type { Transport } from "./api/transport";
import { App } from "./shell/app";
import { SessionContext, type Session } from "./state/context";
import { SeriesCache } from "./state/series-cache";
import { Store } from "./state/store";

export interface MountOptions {
  /** Another application frames the page, and sets `data-theme` on <html> to "light" or "dark". */
  embedded?: boolean;
}

/** Draws the dashboard at the end of the document's body. */
export function mount(transport: Transport, options: MountOptions = {}): void {
  const session: Session = {
    transport,
    store: new Store(transport),
    series: new SeriesCache(),
    embedded: options.embedded ?? false,
  };
  render(
    <SessionContext.Provider value={session}>
      <App />
    </SessionContext.Provider>,
    document.body.appendChild(document.createElement("div")),
  );
}
