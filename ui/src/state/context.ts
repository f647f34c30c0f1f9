import { createContext, type Context } from "preact";
import { useContext } from "preact/hooks";

import type { Transport } from "../api/transport";
import type { SeriesCache } from "./series-cache";
import type { Snapshot, Store } from "./store";

/** What lasts as long as the page. */
export interface Session {
  transport: Transport;
  store: Store;
  series: SeriesCache;
  embedded: boolean;
}

export const SessionContext = createContext<Session | undefined>(undefined);
export const SnapshotContext = createContext<Snapshot | undefined>(undefined);

function useProvided<T>(context: Context<T | undefined>): T {
  const value = useContext(context);
  if (!value) throw new Error("a component is outside its context");
  return value;
}

export function useSession(): Session {
  return useProvided(SessionContext);
}

export function useSnapshot(): Snapshot {
  return useProvided(SnapshotContext);
}

export function useCanAct(): boolean {
  return useSnapshot().identity.can_act;
}
