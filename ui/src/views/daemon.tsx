import { CompactDialog, ReloadDialog } from "../dialogs/maintenance";
import { age, bytes, number } from "../logic/format";
import { Button, RangePicker } from "../parts/controls";
import { ResourceGraphs } from "../parts/graph";
import { Facts, PageHead, Panel, type Fact } from "../parts/panel";
import { Age } from "../parts/time";
import { useCanAct, useSnapshot } from "../state/context";
import { openDialog } from "../state/overlays";

export function DaemonView() {
  const { daemon, host } = useSnapshot();
  const vitals: Fact[] = [
    ["Version", daemon.version],
    ["Uptime", <Age since={daemon.started_at} />],
    ["Init system", daemon.backend],
    ["PID", daemon.pid],
    ["Workers", daemon.workers],
    ["Services", number(daemon.services)],
    ["Watches", number(daemon.watches)],
    ["Generation", daemon.generation],
  ];
  const machine: Fact[] = [
    ["Name", host.hostname],
    ["Kernel", host.kernel],
    ["Uptime", age(host.uptime_seconds * 1000)],
    ["Processors", host.cpus],
    ["Memory", host.memory_total && bytes(host.memory_total)],
  ];
  return (
    <>
      <PageHead title="Daemon" about="sermod itself: its settings, and what it costs.">
        {useCanAct() && (
          <>
            <Button onClick={() => openDialog(<ReloadDialog />)}>Reload configuration…</Button>
            <Button onClick={() => openDialog(<CompactDialog />)}>Compact database…</Button>
          </>
        )}
      </PageHead>
      <div class="panel padded">
        <Facts facts={vitals} across />
      </div>
      <div class="columns">
        <Panel title="Resources" tools={<RangePicker />}>
          <div class="graphs">
            <ResourceGraphs target="daemon" />
          </div>
        </Panel>
        <div class="stack">
          <Panel title="Host">
            <Facts facts={machine} />
          </Panel>
          <Panel title="Settings">
            <Facts facts={Object.entries(daemon.settings)} />
          </Panel>
        </div>
      </div>
    </>
  );
}
