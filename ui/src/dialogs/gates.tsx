import "./gates.css";

import type { Gate } from "../api/types";
import { words } from "../logic/format";
import { Callout } from "../parts/notice";
import { BAD, GOOD, Mark, UNKNOWN, WARN } from "../parts/status";
import { Step } from "../parts/steps";

const TITLES: Record<string, string> = {
  unit: "The unit can be operated",
  operation: "No other operation",
  locks: "No lock",
  preflight: "Preflight checks",
  guards: "Guards",
  processes: "Processes are identified",
};

/** The first that would refuse a person. */
export function refusingGate(gates: Gate[]): Gate | undefined {
  return gates.find((gate) => !gate.ok && !gate.automatic && !gate.unknown);
}

function markOf({ ok, unknown, automatic }: Gate) {
  if (ok) return <Mark look={GOOD} word="Passes" />;
  if (unknown) return <Mark look={UNKNOWN} word="Unknown" />;
  return automatic ? (
    <Mark look={{ ...WARN, icon: "pause" }} word="Holds back" />
  ) : (
    <Mark look={BAD} word="Refuses" />
  );
}

function GateList({ label, gates }: { label: string; gates: Gate[] }) {
  return (
    <ul class="steps" aria-label={label}>
      {gates.map((gate) => (
        <Step
          key={gate.gate}
          mark={markOf(gate)}
          title={(gate.ok && TITLES[gate.gate]) || words(gate.gate)}
          message={gate.reason}
        />
      ))}
    </ul>
  );
}

export function Gates({ gates }: { gates: Gate[] }) {
  const refusal = refusingGate(gates);
  const automatic = gates.filter((gate) => gate.automatic);
  const silent = automatic.filter((gate) => gate.ok && !gate.reason);
  return (
    <>
      {refusal && (
        <Callout look={BAD} role="alert">
          <strong>Sermo would refuse this restart.</strong> <p>{refusal.reason}</p>
        </Callout>
      )}
      <div class="stack tight">
        <h3>Gates for your restart</h3>
        <GateList label="Gates for your restart" gates={gates.filter((gate) => !gate.automatic)} />
      </div>
      <div class="stack tight">
        <h3>
          Gates for automatic restarts <span class="gates-note">These do not bind you.</span>
        </h3>
        <GateList
          label="Gates for automatic restarts"
          gates={automatic.filter((gate) => !silent.includes(gate))}
        />
        <ul class="gates-silent" aria-label="Open gates for automatic restarts">
          {silent.map((gate) => (
            <li key={gate.gate}>
              {markOf(gate)} {words(gate.gate)}
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}
