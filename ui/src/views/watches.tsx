import type { Watch } from "../api/types";
import { RangePicker } from "../parts/controls";
import { Empty } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { Strip } from "../parts/strip";
import { Age } from "../parts/time";
import { useSnapshot } from "../state/context";
import { SubjectList, type SubjectColumn } from "./subject-list";

const COLUMNS: SubjectColumn<Watch>[] = [
  {
    title: "For",
    layout: "figure titled",
    cell: (watch) => <Age since={watch.state_changed_at} />,
    order: ["since", (watch) => -Date.parse(watch.state_changed_at)],
  },
  { title: "Type", layout: "snug small titled", cell: (watch) => watch.type },
];

const HISTORY: SubjectColumn<Watch> = {
  title: "Availability",
  layout: "history",
  cell: ({ name, records_sla }) => records_sla && <Strip target={{ kind: "watch", name }} />,
};

export function WatchesView() {
  const watches = [...useSnapshot().watches.values()];
  const hasHistory = watches.some((watch) => watch.records_sla);
  return (
    <>
      <PageHead title="Watches" about="Checks of disks, links, certificates and whatever else is not a unit.">
        {hasHistory && <RangePicker />}
      </PageHead>
      {watches.length ? (
        <SubjectList
          noun="watches"
          subjects={watches}
          note={(watch) => watch.message}
          columns={hasHistory ? [...COLUMNS, HISTORY] : COLUMNS}
        />
      ) : (
        <div class="panel">
          <Empty icon="pulse" title="No watch is configured">
            <p>
              Each is a file in <code>/etc/sermo/watches/</code>. Those of the type <code>storage</code> also
              appear as volumes in the overview.
            </p>
          </Empty>
        </div>
      )}
    </>
  );
}
