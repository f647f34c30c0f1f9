import type { Rule, ServiceDetail } from "../../api/types";
import { capital, microseconds } from "../../logic/format";
import { Facts, Panel, type Fact } from "../../parts/panel";
import { describeHold } from "../../parts/response";
import { Tag } from "../../parts/status";
import { Relative } from "../../parts/time";

function effect({ type, action, blocks = [] }: Rule): string {
  return type === "guard" ? `Block ${blocks.join(", ")}` : capital(action ?? "alert");
}

function RuleRow({ rule }: { rule: Rule }) {
  const { name, type, firing, progress, condition, window, dry_run: isDry } = rule;
  return (
    <li class="small">
      <div class="row">
        <strong>{name}</strong>
        {firing && (
          <Tag tone="bad" icon="failed">
            {type === "guard" ? "Blocking" : "Firing"}
          </Tag>
        )}
        {!firing && progress && (
          <Tag tone="warn" icon="clock">
            {progress}
          </Tag>
        )}
        {isDry && <Tag>Dry run</Tag>}
      </div>
      <p class="muted">
        {effect(rule)} if {condition}
        {window !== "immediate" && `, ${window}`}
      </p>
    </li>
  );
}

export function Rules({ rules }: { rules: Rule[] }) {
  return (
    <Panel title="Rules" flush>
      {rules.length ? (
        <ul class="lines">
          {rules.map((rule) => (
            <RuleRow key={rule.name} rule={rule} />
          ))}
        </ul>
      ) : (
        <p class="panel-foot muted">It has none, so Sermo only watches.</p>
      )}
    </Panel>
  );
}

export function Policy({ detail }: { detail: ServiceDetail }) {
  const {
    cooldown_usec: cooldown,
    max_actions: limit,
    backoff_usec: backoff,
    ...policy
  } = detail.remediation;
  const window = policy.max_actions_window_usec ? ` in ${microseconds(policy.max_actions_window_usec)}` : "";
  const facts: Fact[] = [
    ["Checked every", microseconds(detail.interval_usec)],
    ["Cooldown", cooldown ? microseconds(cooldown) : "None"],
    ["Automatic actions", limit ? `${policy.recent_actions} of ${limit}${window}` : "No limit"],
    ["Backoff", backoff ? microseconds(backoff) : undefined],
    ["Latest action", policy.last_action_at && <Relative at={policy.last_action_at} />],
    ["Extends to", detail.also_apply?.join(", ")],
  ];
  return (
    <Panel title="Policy">
      <p class="small">{describeHold(detail) ?? "The policy lets Sermo act when a rule fires."}</p>
      <Facts facts={facts} />
    </Panel>
  );
}
