export interface Range {
  id: string;
  /** To follow "the last". */
  label: string;
  seconds: number;
}

export const DAY: Range = { id: "24h", label: "24 hours", seconds: 86_400 };

export const RANGES: Range[] = [
  { id: "1h", label: "hour", seconds: 3600 },
  DAY,
  { id: "7d", label: "7 days", seconds: 7 * DAY.seconds },
  { id: "30d", label: "30 days", seconds: 30 * DAY.seconds },
  { id: "1y", label: "year", seconds: 365 * DAY.seconds },
];

export function findRange(id: string | undefined): Range | undefined {
  return RANGES.find((range) => range.id === id);
}
