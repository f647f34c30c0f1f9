/** The header counts the sessions and their panel lists them, from one request for each poll. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { SessionList } from "../api/types";
import { useSession, useSnapshot } from "./context";
import { useResource, type Resource } from "./use-resource";

export const UserSessionsContext = createContext<Resource<SessionList>>({});

export function useLoadedUserSessions(): Resource<SessionList> {
  const { transport } = useSession();
  const { round, identity } = useSnapshot();
  return useResource(identity.role, () => transport.sessions(), [round]);
}

export function useUserSessions(): Resource<SessionList> {
  return useContext(UserSessionsContext);
}
