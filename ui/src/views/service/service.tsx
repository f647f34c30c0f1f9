import type { Service, ServiceDetail } from "../../api/types";
import { measure, NOTHING } from "../../logic/format";
import { RangePicker } from "../../parts/controls";
import { RecentEvents } from "../../parts/event-list";
import { Graph, ResourceGraphs } from "../../parts/graph";
import { LockTable } from "../../parts/lock-table";
import { Loaded } from "../../parts/notice";
import { OperationCard } from "../../parts/operation-card";
import { Facts, Panel, type Fact } from "../../parts/panel";
import { Strip, StripLegend } from "../../parts/strip";
import { Age } from "../../parts/time";
import { useCanAct, useSession, useSnapshot } from "../../state/context";
import { useResource } from "../../state/use-resource";
import { traffic } from "../services";
import { SubjectHead } from "../subject-head";
import { ServiceActions } from "./actions";
import { Buttons } from "./buttons";
import { Checks } from "./checks";
import { Processes } from "./processes";
import { Policy, Rules } from "./rules";

function vitals(service: Service): Fact[] {
  return [
    ["Uptime", service.started_at ? <Age since={service.started_at} /> : NOTHING],
    ["Main PID", service.pid ?? NOTHING],
    ["CPU", measure(service.cpu, "%")],
    ["Memory", measure(service.memory, "bytes")],
    ["Disk IO", measure(traffic(service), "bytes/s")],
    ["Open descriptors", measure(service.fds)],
    ["Processes", measure(service.process_count)],
    ["Strays", measure(service.strays)],
  ];
}

function History({ name }: { name: string }) {
  const target = { kind: "service", name } as const;
  return (
    <Panel title="History" tools={<RangePicker />}>
      <div class="stack tight">
        <Strip target={target} large />
        <StripLegend />
      </div>
      <Graph title="Latency" target={target} lines={[{ metric: "latency" }]} />
      <div class="graphs">
        <ResourceGraphs target={target} />
      </div>
    </Panel>
  );
}

function Locks({ detail: { locks } }: { detail: ServiceDetail }) {
  return (
    <Panel title="Locks" flush>
      {locks.length ? (
        <LockTable locks={locks} />
      ) : (
        <p class="panel-foot muted">Nothing holds a lock on it.</p>
      )}
    </Panel>
  );
}

export function ServiceView({ service }: { service: Service }) {
  const { transport } = useSession();
  const { round } = useSnapshot();
  const { name } = service;
  const resource = useResource(name, () => transport.service(name), [service, round]);
  const detail = resource.value;
  const canAct = useCanAct();

  return (
    <>
      <SubjectHead subject={service}>{canAct && <ServiceActions service={service} />}</SubjectHead>
      <OperationCard service={service} />
      <div class="panel padded">
        <Facts facts={vitals(service)} across />
      </div>
      {canAct && detail && detail.buttons.length > 0 && (
        <Buttons service={service} buttons={detail.buttons} />
      )}
      <div class="columns">
        <div class="stack">
          <Panel title="Checks" flush>
            <Loaded resource={resource}>{(detail) => <Checks detail={detail} />}</Loaded>
          </Panel>
          <History name={name} />
          {detail && <Processes detail={detail} />}
          {detail && <Locks detail={detail} />}
        </div>
        <div class="stack">
          {detail && <Rules rules={detail.rules} />}
          {detail && <Policy detail={detail} />}
          <RecentEvents filter={{ service: name }} />
        </div>
      </div>
    </>
  );
}
