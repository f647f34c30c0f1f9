/** Availability as 90 cells. A cell with downtime is taller as well as warmer, and an unobserved one is hatched. */

import "./strip.css";

import { useMemo, useRef } from "preact/hooks";

import type { Target } from "../api/transport";
import type { SlaSeries } from "../api/types";
import { availability, count, dayAndMinute, NOTHING } from "../logic/format";
import type { Range } from "../logic/ranges";
import { stripCells, tally, type Band, type Cell } from "../logic/series";
import { useSession } from "../state/context";
import { useRange } from "../state/location";
import { useSeries } from "../state/use-series";

function describeCell({ start, end, up, total, band }: Cell): string {
  const idle = band === "unobserved" ? "not observed" : "no new result";
  return `${dayAndMinute(start)} to ${dayAndMinute(end)} UTC: ${total ? `${availability(up, total)} available` : idle}`;
}

function describeSeries(series: SlaSeries, range: Range): string {
  const { up, total } = tally(series.points);
  if (total === 0) return `Not observed in the last ${range.label}.`;

  const minutes = series.points.reduce((sum, point) => sum + point.down_buckets, 0);
  const latest = series.points.filter((point) => point.up < point.total).at(-1);
  const failures = latest
    ? `${count(minutes, "minute")} with a failure, last around ${dayAndMinute(Date.parse(latest.start))} UTC`
    : "No failure";
  const observed = series.coverage < 0.01 ? "Under 1%" : `${Math.round(series.coverage * 100)}%`;
  return `${availability(up, total)} available in the last ${range.label}. ${failures}. ${observed} of the time observed.`;
}

function draw(series: SlaSeries, time: number, range: Range, large: boolean) {
  const cells = stripCells(series, time);
  const text = describeSeries(series, range);
  const { up, total } = tally(series.points);
  return (
    <>
      <div class="strip-cells" role="img" aria-label={text}>
        {cells.map((cell, index) => (
          <i key={index} class={`band-${cell.band}`} title={describeCell(cell)} />
        ))}
      </div>
      <span class="strip-text" aria-hidden="true">
        {large ? text : availability(up, total)}
      </span>
      {large && (
        <div class="strip-ends" aria-hidden="true">
          <span>{dayAndMinute(Date.parse(series.since))} UTC</span>
          <span>now</span>
        </div>
      )}
    </>
  );
}

interface StripProps {
  target: Target;
  check?: string;
  band?: string;
  large?: boolean;
}

export function Strip({ target, check, band, large = false }: StripProps) {
  const { transport } = useSession();
  const range = useRange();
  const element = useRef<HTMLDivElement>(null);
  const query = { seconds: range.seconds, check, metric: band };
  const fetched = useSeries(element, ["sla", target, query], () => transport.sla(target, query));
  const drawn = useMemo(
    () => fetched?.value && draw(fetched.value, fetched.time, range, large),
    [fetched, range, large],
  );

  return (
    <div ref={element} class={`strip ${large ? "large" : ""}`}>
      {drawn ?? (
        <>
          <div class="strip-blank" title={fetched?.failure?.message}>
            {fetched?.failure && "History is not available"}
          </div>
          <span class="strip-text">{NOTHING}</span>
        </>
      )}
    </div>
  );
}

const LEGEND: [Band, string][] = [
  ["0", "None"],
  ["25", "≤ 25%"],
  ["50", "≤ 50%"],
  ["75", "≤ 75%"],
  ["100", "≤ 100%"],
  ["unobserved", "Not observed"],
];

export function StripLegend() {
  return (
    <p class="strip-legend">
      Downtime:
      {LEGEND.map(([band, text]) => (
        <span key={band}>
          <i class={`band-${band}`} />
          {text}
        </span>
      ))}
    </p>
  );
}
