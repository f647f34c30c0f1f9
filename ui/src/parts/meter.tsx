import "./meter.css";

import type { Tone } from "./status";

interface MeterProps {
  label: string;
  value: string;
  /** From 0 to 1. */
  share: number;
  href: string;
  tone?: Tone;
}

/** The bar only repeats the value. */
export function Meter({ label, value, share, href, tone = "busy" }: MeterProps) {
  return (
    <a class={`meter ${tone}`} href={href}>
      <span class="name">{label}</span>
      <span class="muted">{value}</span>
      <span class="meter-bar">
        <i style={{ width: `${Math.min(1, share) * 100}%` }} />
      </span>
    </a>
  );
}
