import type { SessionList, UserSession } from "../api/types";
import { Confirm } from "../dialogs/confirm";
import { NOTHING } from "../logic/format";
import { paginate, type Page } from "../logic/listing";
import { whyUnavailable } from "../logic/operations";
import { href } from "../logic/route";
import { describeSession, inOrderOfKinds, KIND_NAMES, sessionKey, sessionTitle } from "../logic/sessions";
import { Button } from "../parts/controls";
import { Callout, Empty, Loaded } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { Tag, WARN } from "../parts/status";
import { Pager, Table, type Column } from "../parts/table";
import { Age, Relative } from "../parts/time";
import { useCanAct, useSession, useSnapshot } from "../state/context";
import { useRoute } from "../state/location";
import { openDialog } from "../state/overlays";
import { useUserSessions } from "../state/user-sessions";

function effectOf({ kind, empty, pid, from }: UserSession): string {
  if (empty) return "The server ends, unless it has got a session meanwhile.";
  if (kind !== "ssh") return "Whatever runs in it is hung up on, and unsaved work is lost.";
  return (
    `Sermo sends SIGTERM to PID ${pid ?? ""}, which ends the connection${from ? ` from ${from}` : ""} ` +
    "with all its terminals. Unsaved work is lost."
  );
}

function Close({ session }: { session: UserSession }) {
  const { transport } = useSession();
  const service = useSnapshot().services.get(session.service);
  const title = `Close ${describeSession(session)}`;
  const ask = () =>
    openDialog(
      <Confirm
        title={`${title}?`}
        verb="Close session"
        danger
        request={() => transport.closeSession(session)}
      >
        <p>{effectOf(session)}</p>
      </Confirm>,
    );
  const off = session.replaced ? "Its program has been replaced, so Sermo does not signal it" : undefined;
  return (
    <Button label={title} off={off ?? (service && whyUnavailable(service))} onClick={ask}>
      Close…
    </Button>
  );
}

function note({ kind, pid, from, empty, attached }: UserSession): string {
  if (kind === "ssh") return [from && `From ${from}`, `PID ${pid ?? ""}`].filter(Boolean).join(" · ");
  return empty ? "It runs without any session" : attached ? "Attached" : "Detached";
}

const COLUMNS: Column<UserSession>[] = [
  {
    title: "Session",
    layout: "lead broad",
    cell: (session) => (
      <>
        <div class="row">
          <strong>{sessionTitle(session)}</strong>
          <Tag>{KIND_NAMES[session.kind]}</Tag>
          {session.replaced && <Tag tone="warn">Binary replaced</Tag>}
        </div>
        <p class="muted small">{note(session)}</p>
      </>
    ),
  },
  { title: "User", layout: "snug titled", cell: ({ user }) => user },
  {
    title: "Service",
    layout: "snug titled",
    cell: ({ service }) => <a href={href("services", service)}>{service}</a>,
  },
  {
    title: "Began",
    layout: "snug titled",
    cell: ({ started_at: at }) => (at ? <Relative at={at} /> : NOTHING),
  },
  { title: "Idle", layout: "snug titled", cell: ({ active_at: at }) => (at ? <Age since={at} /> : NOTHING) },
];

const CLOSE: Column<UserSession> = {
  title: "Action",
  layout: "tool",
  cell: (session) => <Close session={session} />,
};

function Problems({ problems }: Pick<SessionList, "problems">) {
  return problems.map(({ service, check, message }) => (
    <Callout key={JSON.stringify([service, check])} look={WARN}>
      The sessions of {service ? `the check ${check ?? ""} of ${service}` : "SSH"} are unknown: {message}
    </Callout>
  ));
}

function Rows({ page }: { page: Page<UserSession> }) {
  const columns = useCanAct() ? [...COLUMNS, CLOSE] : COLUMNS;
  if (page.total) return <Table label="Sessions" columns={columns} rows={page.rows} keyOf={sessionKey} />;
  return (
    <Empty icon="terminal" title="No session was found">
      <p>
        These are the terminals of a supervised OpenSSH, and what the <code>terminal_sessions</code> checks of
        a service find in tmux or screen.
      </p>
    </Empty>
  );
}

export function SessionsView() {
  const resource = useUserSessions();
  const page = paginate(inOrderOfKinds(resource.value?.sessions ?? []), useRoute().params.page);
  return (
    <>
      <PageHead title="Sessions" about="Who is logged in by SSH, and what stays open in tmux and screen.">
        <Pager page={page} />
      </PageHead>
      <Problems problems={resource.value?.problems ?? []} />
      <div class="panel">
        <Loaded resource={resource}>{() => <Rows page={page} />}</Loaded>
      </div>
    </>
  );
}
