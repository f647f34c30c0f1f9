/** The questions before what concerns the whole daemon. */

import { useState } from "preact/hooks";

import type { Timestamp } from "../api/types";
import { timestamp } from "../logic/format";
import { DAY } from "../logic/ranges";
import { Select, type Choice } from "../parts/controls";
import { now } from "../state/clock";
import { useSession } from "../state/context";
import { Confirm } from "./confirm";

const AGES = [365, 90, 30, 7, 1].map((days): Choice => [
  String(days),
  days > 1 ? `Older than ${days} days` : "Older than a day",
]);

function daysAgo(days: string): Timestamp | undefined {
  return days ? timestamp(now() - Number(days) * DAY.seconds * 1000) : undefined;
}

export function PanicDialog({ on }: { on: boolean }) {
  const { transport } = useSession();
  const side = on ? "on" : "off";
  return (
    <Confirm
      title={`Turn panic mode ${side}?`}
      verb={`Turn ${side}`}
      danger={on}
      request={() => transport.setPanic(on)}
    >
      <p>
        {on
          ? "No rule, hook or watch will act on this host until you turn it off, even after a reboot. Checks go on, and so do the operations that you ask for."
          : "Rules and watches may act again at once. Services that are failing now may be restarted."}
      </p>
    </Confirm>
  );
}

export function ReloadDialog() {
  const { transport } = useSession();
  return (
    <Confirm title="Reload the configuration?" verb="Reload" request={() => transport.reload()}>
      <p>sermod reads its files again. If they are not valid, it keeps the configuration that it has.</p>
    </Confirm>
  );
}

export function ClearEventsDialog() {
  const { transport } = useSession();
  const [days, setDays] = useState("30");
  return (
    <Confirm title="Delete events?" verb="Delete" danger request={() => transport.clearEvents(daysAgo(days))}>
      <Select
        labelled
        label="Which events"
        value={days}
        choices={[...AGES, ["", "All"]]}
        onChange={setDays}
      />
      <p>They are deleted from the database for good. The journal keeps its own copy.</p>
    </Confirm>
  );
}

export function CompactDialog() {
  const { transport } = useSession();
  const [days, setDays] = useState("");
  return (
    <Confirm
      title="Compact the database?"
      verb="Compact"
      danger={days !== ""}
      request={() => transport.compact(daysAgo(days))}
    >
      <Select
        labelled
        label="History and events to delete"
        value={days}
        choices={[["", "Only what has expired"], ...AGES]}
        onChange={setDays}
      />
      <p>sermod rolls the history up and shrinks the file. Supervision goes on meanwhile.</p>
    </Confirm>
  );
}
