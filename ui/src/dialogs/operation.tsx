/** Asks before an operation, and then follows it. It also follows one that somebody else begins meanwhile. */

import { useRef, useState } from "preact/hooks";

import type { Explanation, Operation, Outcome, Service, ServiceOperation } from "../api/types";
import { capital } from "../logic/format";
import { whyNot } from "../logic/operations";
import { Button, Checkbox } from "../parts/controls";
import { Callout, Loaded, Loading } from "../parts/notice";
import { OutcomeView } from "../parts/outcome";
import { BUSY, WARN } from "../parts/status";
import { OperationSteps } from "../parts/steps";
import { useSession, useSnapshot } from "../state/context";
import { dialog, toast } from "../state/overlays";
import { useAction } from "../state/use-action";
import { useResource } from "../state/use-resource";
import { Dialog } from "./dialog";
import { Gates, refusingGate } from "./gates";
import { Findings } from "./report";

const EFFECTS: Record<ServiceOperation, string> = {
  start: "Sermo starts UNIT, and verifies that it works.",
  stop: "Sermo stops UNIT, and pauses its monitoring until it is started again.",
  restart: "Sermo stops UNIT, starts it again, and verifies that it works.",
  reload: "Sermo has UNIT read its configuration again, and verifies that it works.",
  resume: "Sermo lets UNIT go on where it was paused, and verifies that it works.",
  repair: "Sermo removes the stale pidfiles of UNIT, resets its failure, and starts it.",
  reap: "Sermo ends those strays of UNIT that reap.kill_only_if allows it to.",
};

interface Props {
  service: Service;
  action: ServiceOperation;
}

interface QuestionProps extends Props {
  cascade: boolean;
  setCascade: (cascade: boolean) => void;
  /** How often the preflight has been asked for. */
  preflights: number;
}

function Question({ service, action, cascade, setCascade, preflights }: QuestionProps) {
  const { transport } = useSession();
  const others = ["start", "stop", "restart"].includes(action) ? (service.also_apply ?? []) : [];
  return (
    <>
      <p>{EFFECTS[action].split("UNIT").join(service.unit)}</p>
      {others.length > 0 && (
        <Checkbox checked={cascade} onChange={setCascade}>
          Also {action} {others.join(", ")}
        </Checkbox>
      )}
      {preflights > 0 && <Findings key={preflights} request={() => transport.preflight(service.name)} />}
    </>
  );
}

function Progress({
  operation,
  outcome,
}: {
  operation: Operation | undefined;
  outcome: Outcome | undefined;
}) {
  return (
    <>
      {operation && <OperationSteps operation={operation} />}
      {!operation && !outcome && <Loading note="Asking sermod…" />}
      {outcome ? (
        // The steps have said that they passed.
        <OutcomeView outcome={outcome.ok ? { ...outcome, checks: [] } : outcome} />
      ) : (
        <p class="muted small">It goes on if you close this.</p>
      )}
    </>
  );
}

export function OperationDialog({ service: opened, action }: Props) {
  const { transport } = useSession();
  const service = useSnapshot().services.get(opened.name) ?? opened;
  const { name, operation } = service;
  const [cascade, setCascade] = useState(true);
  const [preflights, setPreflights] = useState(0);
  const { isRunning, outcome, run } = useAction();
  const isAsked = isRunning || outcome !== undefined;

  // The latest operation before the answer. Any other is the one that was asked for.
  const earlier = useRef(operation?.id);
  const grounds = useRef("");
  if (!isAsked) {
    earlier.current = operation?.id;
    grounds.current = JSON.stringify([
      service.active_locks,
      service.operation_active,
      service.status,
      preflights,
    ]);
  }
  const explain = async (): Promise<Explanation | null> =>
    action === "restart" ? transport.explain(name) : null;
  const explanation = useResource(name, explain, [grounds.current]);
  const refusal = refusingGate(explanation.value?.gates ?? []);

  async function begin() {
    const asking = dialog.value;
    const result = await run(() => transport.actOnService(name, action, { cascade }));
    if (dialog.value !== asking)
      toast.set({ ...result, message: `${service.display_name}: ${result.message}` });
  }

  const title = `${capital(action)} ${service.display_name}`;
  if (isAsked) {
    return (
      <Dialog title={title}>
        <Progress operation={operation?.id === earlier.current ? undefined : operation} outcome={outcome} />
      </Dialog>
    );
  }

  const obstacle = whyNot(service, action);
  const isDestructive = action === "stop" || action === "reap";
  const buttons = (
    <>
      {!isDestructive && (
        <Button off={obstacle} onClick={() => setPreflights(preflights + 1)}>
          Run preflight
        </Button>
      )}
      <Button
        kind={isDestructive ? "danger" : "primary"}
        off={obstacle ?? refusal?.reason}
        onClick={() => void begin()}
      >
        {capital(action)}
      </Button>
    </>
  );
  return (
    <Dialog title={`${title}?`} buttons={buttons} dismiss="Cancel">
      <Question {...{ service, action, cascade, setCascade, preflights }} />
      {obstacle && (
        <Callout look={service.operation_active ? BUSY : WARN} role="status">
          {obstacle}.
        </Callout>
      )}
      {service.operation_active && operation ? (
        <OperationSteps operation={operation} />
      ) : (
        action === "restart" && (
          <Loaded resource={explanation} note="Asking each gate…">
            {(value) => value && <Gates gates={value.gates} />}
          </Loaded>
        )
      )}
    </Dialog>
  );
}
