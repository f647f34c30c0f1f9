import type { Watch } from "../../api/types";
import { capital, microseconds, words } from "../../logic/format";
import { href } from "../../logic/route";
import { isHealthy } from "../../logic/trouble";
import { RangePicker } from "../../parts/controls";
import { RecentEvents } from "../../parts/event-list";
import { Graph } from "../../parts/graph";
import { readingFacts } from "../../parts/outcome";
import { Facts, Panel, type Fact } from "../../parts/panel";
import { Strip, StripLegend } from "../../parts/strip";
import { Relative } from "../../parts/time";
import { useCanAct } from "../../state/context";
import { SubjectHead } from "../subject-head";
import { WatchActions } from "./actions";

function History({ watch: { name, records_sla: hasSla, bands, metrics } }: { watch: Watch }) {
  const target = { kind: "watch", name } as const;
  return (
    <Panel title="History" tools={<RangePicker />}>
      {hasSla && <Strip target={target} large />}
      {bands.map((band) => (
        <div key={band}>
          <h3>{words(band)}</h3>
          <Strip target={target} band={band} large />
        </div>
      ))}
      {(hasSla || bands.length > 0) && <StripLegend />}
      {metrics.map((metric) => (
        <Graph key={metric} title={words(metric)} target={target} lines={[{ metric }]} />
      ))}
      {!hasSla && !bands.length && !metrics.length && <p class="muted">Nothing is recorded of this watch.</p>}
    </Panel>
  );
}

export function WatchView({ watch }: { watch: Watch }) {
  const { service, last_checked_at: checked } = watch;
  const schedule: Fact[] = [
    ["Checked every", microseconds(watch.interval_usec)],
    ["Last checked", checked ? <Relative at={checked} /> : "Not yet"],
    ["Fires", watch.window === "immediate" ? "At once" : capital(watch.window)],
    ["Now", watch.firing ? "Firing" : (watch.progress ?? "Not firing")],
    ["Service", service && <a href={href("services", service)}>{service}</a>],
  ];
  return (
    <>
      <SubjectHead subject={watch}>{useCanAct() && <WatchActions watch={watch} />}</SubjectHead>
      <div class="panel padded">
        <Facts facts={schedule} across />
      </div>
      <div class="columns">
        <History watch={watch} />
        <div class="stack">
          <Panel title="Readings">
            {isHealthy(watch) && <p class="small">{watch.message}</p>}
            {watch.readings.length ? (
              <Facts facts={readingFacts(watch.readings)} />
            ) : (
              <p class="muted">It has no figures.</p>
            )}
          </Panel>
          <RecentEvents filter={{ watch: watch.name }} />
        </div>
      </div>
    </>
  );
}
