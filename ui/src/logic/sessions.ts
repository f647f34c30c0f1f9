import type { SessionKind, UserSession } from "../api/types";

export const KIND_NAMES: Record<SessionKind, string> = { ssh: "SSH", tmux: "tmux", screen: "screen" };

/** Such as "2 SSH, 1 tmux". An empty server is no session. */
export function countSessions(sessions: UserSession[]): string {
  return Object.entries(KIND_NAMES)
    .flatMap(([kind, name]) => {
      const amount = sessions.filter((session) => session.kind === kind && !session.empty).length;
      return amount ? [`${amount} ${name}`] : [];
    })
    .join(", ");
}

export function inOrderOfKinds(sessions: UserSession[]): UserSession[] {
  return Object.keys(KIND_NAMES).flatMap((kind) => sessions.filter((session) => session.kind === kind));
}

/** A guest is not told the name. */
export function sessionTitle({ kind, terminal, empty, session, number }: UserSession): string {
  if (kind === "ssh") return terminal ?? "";
  return empty ? "Empty server" : session || `No. ${number ?? ""}`;
}

/** Such as "the tmux session work of ann". */
export function describeSession(session: UserSession): string {
  const what = session.empty
    ? "empty tmux server"
    : `${KIND_NAMES[session.kind]} session ${sessionTitle(session)}`;
  return `the ${what} of ${session.user}`;
}

export function sessionKey({ service, check, pid, terminal, identity }: UserSession): string {
  return JSON.stringify([service, check, pid, terminal, identity]);
}
