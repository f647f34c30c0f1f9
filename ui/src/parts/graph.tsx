import "./graph.css";

import { useMemo, useRef, useState } from "preact/hooks";

import type { Target } from "../api/transport";
import type { MetricSeries } from "../api/types";
import { count, dayAndMinute, measure } from "../logic/format";
import { countGaps, curve, type Curve } from "../logic/series";
import { useSession } from "../state/context";
import { useRange } from "../state/location";
import { useSeries } from "../state/use-series";
import { Plot } from "./plot";

interface Line {
  metric: string;
  /** Needed if there are several. */
  name?: string;
}

interface GraphProps {
  title: string;
  target: Target | "daemon";
  check?: string;
  lines: Line[];
}

function summarize({ summary: { avg, min, max }, unit }: MetricSeries, { avg: values }: Curve): string {
  const gaps = count(countGaps(values), "gap");
  return `average ${measure(avg, unit)}, lowest ${measure(min, unit)}, highest ${measure(max, unit)}, ${gaps}`;
}

function reading(
  { summary, unit }: MetricSeries,
  { times, avg }: Curve,
  time: number | undefined,
  brief: boolean,
) {
  if (time !== undefined) return measure(avg[times.indexOf(time)] ?? undefined, unit);
  return `avg ${measure(summary.avg, unit)}${brief ? "" : ` · max ${measure(summary.max, unit)}`}`;
}

export function Graph({ title, target, check, lines }: GraphProps) {
  const { transport } = useSession();
  const range = useRange();
  const element = useRef<HTMLElement>(null);
  const [time, setTime] = useState<number>();

  const fetched = useSeries(element, ["metrics", target, check, lines, range.id], async () => {
    const all = [];
    for (const { metric } of lines)
      all.push(await transport.metrics(target, { seconds: range.seconds, check, metric }));
    return all;
  });
  const drawn = useMemo(
    () => fetched?.value?.map((series) => ({ series, curve: curve(series, fetched.time) })) ?? [],
    [fetched],
  );
  const curves = useMemo(() => drawn.map((line) => line.curve), [drawn]);
  const hasPoints = drawn.some(({ series }) => series.points.length > 0);
  const summaries = drawn.map((line, index) =>
    `${lines[index]?.name ?? ""} ${summarize(line.series, line.curve)}`.trim(),
  );

  return (
    <figure ref={element} class="graph">
      <figcaption>
        <strong>{title}</strong>
        {hasPoints && time !== undefined && <span>{dayAndMinute(time * 1000)} UTC</span>}
        {hasPoints &&
          drawn.map((line, index) => (
            <span key={index} class={lines.length > 1 ? `graph-key key-${index + 1}` : ""}>
              {lines[index]?.name} {reading(line.series, line.curve, time, lines.length > 1)}
            </span>
          ))}
      </figcaption>
      {hasPoints ? (
        <Plot
          curves={curves}
          unit={drawn[0]?.series.unit ?? ""}
          label={`${title} in the last ${range.label}: ${summaries.join("; ")}`}
          onPoint={setTime}
        />
      ) : (
        <p class="graph-blank">
          {fetched
            ? (fetched.failure?.message ?? `Nothing was measured in the last ${range.label}`)
            : "Loading…"}
        </p>
      )}
    </figure>
  );
}

export function ResourceGraphs({ target }: { target: Target | "daemon" }) {
  const traffic = [
    { metric: "io_read", name: "read" },
    { metric: "io_write", name: "write" },
  ];
  return (
    <>
      <Graph title="CPU" target={target} lines={[{ metric: "cpu" }]} />
      <Graph title="Memory" target={target} lines={[{ metric: "memory" }]} />
      <Graph title="Disk IO" target={target} lines={traffic} />
      <Graph title="Open descriptors" target={target} lines={[{ metric: "fds" }]} />
    </>
  );
}
