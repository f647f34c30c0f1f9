import type { Lock } from "../api/types";
import { capital } from "../logic/format";
import { whyUnavailable } from "../logic/operations";
import { href } from "../logic/route";
import { useCanAct, useSession, useSnapshot } from "../state/context";
import { ActionButton } from "./action-button";
import { Status } from "./status";
import { Table, type Column } from "./table";
import { Relative } from "./time";

function holder({ unit, owner_pid: pid }: Lock): string {
  return unit ?? (pid ? `PID ${pid}` : "No process");
}

function Release({ lock: { service, name = "", state } }: { lock: Lock }) {
  const { transport } = useSession();
  const row = useSnapshot().services.get(service);
  const busy = row?.operation_active && whyUnavailable(row);
  return (
    <ActionButton
      label={`Release ${name || "the lock"} of ${service}`}
      off={state === "active" ? "Only a stale or expired lock can be released here" : busy}
      request={() => transport.releaseLock(service, name)}
    >
      Release
    </ActionButton>
  );
}

const COLUMNS: Column<Lock>[] = [
  {
    title: "Lock",
    layout: "lead",
    cell: ({ service, name, reason }) => (
      <>
        <div class="row">
          <strong>{name ?? "Unnamed"}</strong>
          <a href={href("services", service)}>{service}</a>
        </div>
        <p class="muted small">{reason}</p>
      </>
    ),
  },
  {
    title: "State",
    layout: "snug",
    cell: ({ state, stale_reason: why }) => (
      <>
        <Status
          look={state === "active" ? { tone: "busy", icon: "lock" } : { tone: "plain", icon: "clock" }}
          word={capital(state)}
        />
        {why !== state && <p class="muted small">{why}</p>}
      </>
    ),
  },
  { title: "Held by", layout: "snug titled", cell: holder },
  { title: "Taken", layout: "snug titled", cell: ({ created_at: at }) => at && <Relative at={at} /> },
  {
    title: "Ends",
    layout: "snug titled",
    cell: ({ expires_at: at }) => (at ? <Relative at={at} /> : "Never"),
  },
];

const RELEASE: Column<Lock> = { title: "Action", layout: "tool", cell: (lock) => <Release lock={lock} /> };

export function LockTable({ locks }: { locks: Lock[] }) {
  return (
    <Table
      label="Locks"
      columns={useCanAct() ? [...COLUMNS, RELEASE] : COLUMNS}
      rows={locks}
      keyOf={(lock) => lock.path}
    />
  );
}
