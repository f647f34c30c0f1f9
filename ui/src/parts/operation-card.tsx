import type { Service } from "../api/types";
import { describeDoing } from "../logic/operations";
import { href } from "../logic/route";
import { Panel } from "./panel";
import { OperationSteps } from "./steps";
import { Relative } from "./time";

/** Nothing, unless an operation is running. */
export function OperationCard({ service, linked }: { service: Service; linked?: boolean }) {
  const { operation } = service;
  if (!service.operation_active || !operation) return null;
  const tools = (
    <>
      <span class="muted">
        began <Relative at={operation.started_at} />
      </span>
      {linked && <a href={href("services", service.name)}>Open service</a>}
    </>
  );
  return (
    <Panel title={describeDoing(operation.action, service.display_name)} tools={tools}>
      <OperationSteps operation={operation} />
    </Panel>
  );
}
