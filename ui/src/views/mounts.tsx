import type { Mount } from "../api/types";
import { BlockersDialog, MountDialog, UnmountDialog } from "../dialogs/mount";
import { capital } from "../logic/format";
import { href } from "../logic/route";
import { Button } from "../parts/controls";
import { Empty, Loaded } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { GOOD, STATE_LOOKS, Status, UNKNOWN } from "../parts/status";
import { Table, type Column } from "../parts/table";
import { useCanAct, useSession, useSnapshot } from "../state/context";
import { openDialog } from "../state/overlays";
import { useResource } from "../state/use-resource";

const LOOKS = { mounted: GOOD, unmounted: STATE_LOOKS.stopped, unknown: UNKNOWN };

function Actions({ mount }: { mount: Mount }) {
  const { name, path, state } = mount;
  const disabled = useSnapshot().watches.get(name)?.enabled === false && "Its watch is disabled";
  const idle = disabled || (state === "unmounted" && "It is not mounted");
  return (
    <div class="row" role="group" aria-label={`Actions for ${name}`}>
      <Button off={idle} onClick={() => openDialog(<BlockersDialog mount={mount} />)}>
        Blockers…
      </Button>
      <Button off={disabled} onClick={() => openDialog(<MountDialog mount={mount} />)}>
        Mount…
      </Button>
      <Button
        off={idle || (path === "/" && "/ is never unmounted")}
        onClick={() => openDialog(<UnmountDialog mount={mount} />)}
      >
        Unmount…
      </Button>
    </div>
  );
}

const COLUMNS: Column<Mount>[] = [
  {
    title: "Mount",
    layout: "lead",
    cell: ({ name, path }) => (
      <>
        <a class="name" href={href("watches", name)}>
          {name}
        </a>
        <p class="muted small">{path}</p>
      </>
    ),
  },
  {
    title: "State",
    layout: "snug small",
    cell: ({ state }) => <Status look={LOOKS[state]} word={capital(state)} />,
  },
  { title: "Users", layout: "figure titled", cell: ({ refcount }) => refcount },
];

const ACTIONS: Column<Mount> = {
  title: "Actions",
  layout: "tool full",
  cell: (mount) => <Actions mount={mount} />,
};

export function MountsView() {
  const { transport } = useSession();
  const { lastEventId, round } = useSnapshot();
  const mounts = useResource("mounts", () => transport.mounts(), [lastEventId, round]);
  const columns = useCanAct() ? [...COLUMNS, ACTIONS] : COLUMNS;
  return (
    <>
      <PageHead title="Mounts" about="Each mount adds a user, and the unmount of the last one detaches it." />
      <div class="panel">
        <Loaded resource={mounts}>
          {(rows) =>
            rows.length ? (
              <Table label="Mounts" columns={columns} rows={rows} keyOf={({ name }) => name} />
            ) : (
              <Empty icon="box" title="No mount is configured">
                <p>
                  <code>sermoctl wizard mount</code> offers the entries of <code>/etc/fstab</code>.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
