/** Draws curves with uPlot: the average as a line, its spread as a shade, and nothing across a gap. */

import "uplot/dist/uPlot.min.css";

import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import { day, hourAndMinute, measure, month } from "../logic/format";
import { loneValues, type Curve } from "../logic/series";

const HEIGHT = 150;
const DAY_SECONDS = 86_400;
/** Steps of an axis that give round numbers of KiB, MiB and so on. */
const BINARY_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

function timeLabel(seconds: number, step: number): string {
  if (step >= 28 * DAY_SECONDS) return month(seconds * 1000);
  return seconds % DAY_SECONDS === 0 ? day(seconds * 1000) : hourAndMinute(seconds * 1000);
}

function axes(unit: string): uPlot.Axis[] {
  const common = { stroke: () => token("--muted"), font: `11px ${token("--font")}`, ticks: { show: false } };
  return [
    {
      ...common,
      size: 24,
      space: 64,
      grid: { show: false },
      values: (_plot, splits, _axis, _space, step) => splits.map((seconds) => timeLabel(seconds, step)),
    },
    {
      ...common,
      size: 68,
      space: 30,
      grid: { stroke: () => token("--line"), width: 1 },
      values: (_plot, splits) => splits.map((value) => measure(value, unit)),
      ...(unit.startsWith("bytes") && { incrs: BINARY_STEPS }),
    },
  ];
}

/** The average, the maximum and the minimum of one curve. */
function lines(index: number): uPlot.Series[] {
  const colour = () => token(`--line-${index + 1}`);
  const edge = { width: 0, points: { show: false } };
  const filter = (plot: uPlot, series: number) => loneValues(Array.from(plot.data[series] ?? []));
  return [
    {
      stroke: colour,
      width: 1.5,
      dash: index ? [6, 2] : [],
      points: { show: true, size: 4, fill: colour, filter },
    },
    edge,
    edge,
  ];
}

function spread(index: number): uPlot.Band {
  return {
    series: [3 * index + 2, 3 * index + 3],
    fill: () => `color-mix(in srgb, ${token(`--line-${index + 1}`)} 16%, transparent)`,
  };
}

function aligned(curves: Curve[]): uPlot.AlignedData {
  return uPlot.join(curves.map(({ times, avg, max, min }) => [times, avg, max, min]));
}

interface PlotProps {
  curves: Curve[];
  unit: string;
  label: string;
  /** With the time under the pointer, in seconds. */
  onPoint: (time: number | undefined) => void;
}

function create(element: HTMLElement, { curves, unit, onPoint }: PlotProps): uPlot {
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { y: { range: (_plot, min, max) => [Math.min(0, min), max > 0 ? max * 1.1 : 1] } },
    axes: axes(unit),
    series: [{}, ...curves.flatMap((_, index) => lines(index))],
    bands: curves.map((_, index) => spread(index)),
    hooks: { setCursor: [(plot) => onPoint(plot.data[0][plot.cursor.idx ?? -1])] },
  };
  return new uPlot(options, aligned(curves), element);
}

export function Plot(props: PlotProps) {
  const { curves, unit, label } = props;
  const element = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);

  useEffect(() => {
    const parent = element.current;
    if (!parent) return;
    const made = (plot.current = create(parent, props));
    const resizes = new ResizeObserver(() => made.setSize({ width: parent.clientWidth, height: HEIGHT }));
    const themes = new MutationObserver(() => made.redraw());
    resizes.observe(parent);
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    return () => {
      resizes.disconnect();
      themes.disconnect();
      made.destroy();
    };
  }, [unit, curves.length]);

  useEffect(() => plot.current?.setData(aligned(curves)), [curves]);
  return <div ref={element} class="plot" role="img" aria-label={label} />;
}
