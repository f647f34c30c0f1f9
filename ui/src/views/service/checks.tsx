import "./checks.css";

import { useState } from "preact/hooks";

import type { Check, CheckSeries, ServiceDetail } from "../../api/types";
import { measure, number, words } from "../../logic/format";
import { judge } from "../../parts/check";
import { Graph } from "../../parts/graph";
import { Icon } from "../../parts/icon";
import { Facts, type Fact } from "../../parts/panel";
import { Status, Tag } from "../../parts/status";
import { Strip } from "../../parts/strip";

interface Props {
  service: string;
  check: Check;
  series: CheckSeries | undefined;
}

function CheckHistory({ service, check: { check, reports, data = {}, output }, series }: Props) {
  const target = { kind: "service", name: service } as const;
  const metrics = new Set(["latency", ...(series?.metrics ?? [])]);
  const facts = Object.entries(data).map(([key, value]): Fact => [
    key,
    typeof value === "number" && !Number.isInteger(value) ? number(value) : String(value),
  ]);
  return (
    <div class="check-more stack">
      {output && <pre>{output}</pre>}
      {reports !== "state" && reports !== "value" && <Strip target={target} check={check} large />}
      {series?.bands.map((band) => (
        <div key={band}>
          <h3>{words(band)}</h3>
          <Strip target={target} check={check} band={band} large />
        </div>
      ))}
      <div class="graphs">
        {[...metrics].map((metric) => (
          <Graph key={metric} title={words(metric)} target={target} check={check} lines={[{ metric }]} />
        ))}
      </div>
      {facts.length > 0 && <Facts facts={facts} />}
    </div>
  );
}

function CheckRow(props: Props) {
  const { check } = props;
  const [isOpen, setIsOpen] = useState(false);
  return (
    <li>
      <button type="button" class="check" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <span class="check-name">
          <strong>{check.check}</strong>
          {words(check.type) !== words(check.check) && <span class="muted small">{check.type}</span>}
          {check.optional && <Tag>Optional</Tag>}
        </span>
        <Status {...judge(check)} />
        <span class="check-message">{check.message}</span>
        <span class="check-latency">{check.latency_ns > 0 && measure(check.latency_ns / 1e6, "ms")}</span>
        <Icon name="chevron" />
      </button>
      {isOpen && <CheckHistory {...props} />}
    </li>
  );
}

export function Checks({ detail: { name, checks, series, monitored } }: { detail: ServiceDetail }) {
  if (!checks.length) {
    return (
      <p class="panel-foot muted">
        {monitored ? "No check has run." : "No check runs while it is not monitored."}
      </p>
    );
  }
  return (
    <ul class="lines checks">
      {checks.map((check) => (
        <CheckRow
          key={check.check}
          service={name}
          check={check}
          series={series.find((one) => one.check === check.check)}
        />
      ))}
    </ul>
  );
}
