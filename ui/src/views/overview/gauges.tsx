import type { Watch } from "../../api/types";
import { bytes, count } from "../../logic/format";
import { href } from "../../logic/route";
import { isTroubled } from "../../logic/trouble";
import { Meter } from "../../parts/meter";
import { Panel } from "../../parts/panel";
import { STATE_LOOKS } from "../../parts/status";
import { useSnapshot } from "../../state/context";

const MAX_VOLUMES = 6;

function Space({
  label,
  used,
  total,
}: {
  label: string;
  used: number | undefined;
  total: number | undefined;
}) {
  if (!total) return null;
  const link = href("services", undefined, { sort: "memory" });
  return (
    <Meter
      label={label}
      value={`${bytes(used ?? 0)} of ${bytes(total)}`}
      share={(used ?? 0) / total}
      href={link}
    />
  );
}

export function HostGauges() {
  const { host } = useSnapshot();
  const { cpu, cpus = 1, load1, load5 = 0, load15 = 0 } = host;
  const byCpu = href("services", undefined, { sort: "cpu" });
  return (
    <Panel title="Host">
      <Meter
        label="CPU"
        value={
          cpu === undefined ? count(cpus, "processor") : `${Math.round(cpu)}% of ${count(cpus, "processor")}`
        }
        share={(cpu ?? 0) / 100}
        href={byCpu}
      />
      {load1 !== undefined && (
        <Meter
          label="Load"
          value={[load1, load5, load15].map((load) => load.toFixed(2)).join(" · ")}
          share={load1 / cpus}
          href={byCpu}
        />
      )}
      <Space label="Memory" used={host.memory_used} total={host.memory_total} />
      <Space label="Swap" used={host.swap_used} total={host.swap_total} />
    </Panel>
  );
}

function usedPercent(watch: Watch): number {
  return Number(watch.data.used_pct);
}

/** From the storage watches, the fullest first. */
export function Volumes() {
  const volumes = [...useSnapshot().watches.values()]
    .filter((watch) => watch.type === "storage" && usedPercent(watch) >= 0)
    .sort((a, b) => usedPercent(b) - usedPercent(a));
  if (!volumes.length) return null;

  const all = <a href={href("watches", undefined, { q: "storage" })}>All {volumes.length}</a>;
  return (
    <Panel title="Volumes" tools={volumes.length > MAX_VOLUMES && all}>
      {volumes.slice(0, MAX_VOLUMES).map((watch) => (
        <Meter
          key={watch.name}
          label={watch.data.path === "/" ? "/ (root)" : String(watch.data.path ?? watch.display_name)}
          value={`${Math.round(usedPercent(watch))}% · ${bytes(Number(watch.data.free_bytes ?? 0))} free${isTroubled(watch) ? ` · ${watch.state}` : ""}`}
          share={usedPercent(watch) / 100}
          href={href("watches", watch.name)}
          tone={isTroubled(watch) ? STATE_LOOKS[watch.state].tone : undefined}
        />
      ))}
    </Panel>
  );
}
