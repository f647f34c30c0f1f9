import type { Notifier } from "../api/types";
import { ActionButton } from "../parts/action-button";
import { Empty, Loaded } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { BAD, GOOD, OFF, Status, Tag } from "../parts/status";
import { Table, type Column } from "../parts/table";
import { useCanAct, useSession, useSnapshot } from "../state/context";
import { useResource } from "../state/use-resource";

function Test({ notifier: { name, active } }: { notifier: Notifier }) {
  const { transport } = useSession();
  return (
    <ActionButton
      label={`Test ${name}`}
      off={!active && "It is not active"}
      request={() => transport.testNotifier(name)}
    >
      Test
    </ActionButton>
  );
}

function State({ notifier: { active, error } }: { notifier: Notifier }) {
  if (!active) return <Status look={OFF} word="Inactive" />;
  return error ? <Status look={BAD} word="Failing" /> : <Status look={GOOD} word="Active" />;
}

const COLUMNS: Column<Notifier>[] = [
  {
    title: "Name",
    layout: "lead",
    cell: (notifier) => (
      <>
        <div class="row">
          <strong>{notifier.name}</strong>
          {notifier.default && <Tag>Default</Tag>}
        </div>
        <p class="muted small">{notifier.error ?? notifier.reason}</p>
      </>
    ),
  },
  { title: "State", layout: "snug small", cell: (notifier) => <State notifier={notifier} /> },
  { title: "Type", layout: "snug small titled", cell: (notifier) => notifier.type },
  { title: "Waiting messages", layout: "figure titled", cell: (notifier) => notifier.pending },
];

const TEST: Column<Notifier> = {
  title: "Action",
  layout: "tool",
  cell: (notifier) => <Test notifier={notifier} />,
};

export function NotifiersView() {
  const { transport } = useSession();
  const { lastEventId, round } = useSnapshot();
  const notifiers = useResource("notifiers", () => transport.notifiers(), [lastEventId, round]);
  const columns = useCanAct() ? [...COLUMNS, TEST] : COLUMNS;
  return (
    <>
      <PageHead title="Notifiers" about="Where Sermo sends its alerts." />
      <div class="panel">
        <Loaded resource={notifiers}>
          {(rows) =>
            rows.length ? (
              <Table label="Notifiers" columns={columns} rows={rows} keyOf={({ name }) => name} />
            ) : (
              <Empty icon="bell" title="No notifier is configured">
                <p>
                  Alerts reach only the journal and this page. Add one under <code>notifiers</code> in{" "}
                  <code>/etc/sermo/sermo.yml</code>.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
