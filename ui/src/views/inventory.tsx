import type { InventoryKind, Item } from "../api/types";
import { hasWords, paginate } from "../logic/listing";
import { href } from "../logic/route";
import { FilterBox, Segments } from "../parts/controls";
import { Empty, Loaded } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { GOOD, Status, WARN } from "../parts/status";
import { Pager, Table, type Column } from "../parts/table";
import { useSession, useSnapshot } from "../state/context";
import { setFilter, useRoute } from "../state/location";
import { useResource } from "../state/use-resource";

const KINDS: [InventoryKind, string][] = [
  ["services", "Services"],
  ["apps", "Applications"],
  ["libs", "Libraries"],
];

const COLUMNS: Column<Item>[] = [
  {
    title: "Name",
    layout: "lead",
    cell: ({ name, display_name: title, category, ok, status, output }) => (
      <>
        <strong>{title}</strong>
        <p class="subject-note">{[name, category, !ok && status].filter(Boolean).join(" · ")}</p>
        {!ok && output && <pre>{output}</pre>}
      </>
    ),
  },
  {
    title: "State",
    layout: "snug small",
    cell: ({ ok }) => <Status look={ok ? GOOD : WARN} word={ok ? "OK" : "Problem"} />,
  },
  {
    title: "Version",
    layout: "small titled",
    cell: (item) => item.version_short && <span title={item.version}>{item.version_short}</span>,
  },
  { title: "File", layout: "full", cell: ({ binary }) => binary && <code>{binary}</code> },
  {
    title: "Owner",
    layout: "snug small titled",
    cell: ({ user, group, permissions }) => user && `${user}:${group} ${permissions}`,
  },
];

const EVENTS: Column<Item> = {
  title: "Events",
  layout: "tool small",
  cell: ({ name }) => (
    <a href={href("events", undefined, { app: name })} aria-label={`Events of ${name}`}>
      Events
    </a>
  ),
};

export function InventoryView() {
  const { transport } = useSession();
  const { round } = useSnapshot();
  const { kind: wanted, q = "", page: number } = useRoute().params;
  const [kind, title] = KINDS.find(([id]) => id === wanted) ?? ["services", "Services"];
  const items = useResource(kind, () => transport.inventory(kind), [round]);
  const found = items.value?.filter((item) =>
    hasWords(q, [item.name, item.display_name, item.category, item.binary]),
  );
  const page = paginate(found ?? [], number);

  return (
    <>
      <PageHead
        title="Inventory"
        about="What this host has of the programs in Sermo's catalog. It may be five minutes old."
      />
      <div class="panel">
        <div class="row padded">
          <Segments label="Kind" value={kind} choices={KINDS} onChange={(kind) => setFilter({ kind })} />
          <FilterBox label="Filter the inventory" value={q} onChange={(q) => setFilter({ q })} />
          <Pager page={page} />
        </div>
        <Loaded resource={items} note="Asking each program for its version. This can take half a minute.">
          {() =>
            page.total ? (
              <Table
                label={title}
                columns={kind === "apps" ? [...COLUMNS, EVENTS] : COLUMNS}
                rows={page.rows}
                keyOf={({ name }) => name}
              />
            ) : (
              <Empty
                icon={q ? "search" : "box"}
                title={q ? "Nothing matches" : "None of them is installed"}
              />
            )
          }
        </Loaded>
      </div>
    </>
  );
}
