import "./icon.css";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5";

/** Strokes on a grid of 16. */
const OUTLINES = {
  arrow: "M8 3v10M4 9l4 4 4-4",
  back: "M10 3 5 8l5 5",
  bell: "M4 7a4 4 0 0 1 8 0c0 3 1.5 4.5 1.5 4.5h-11S4 10 4 7M6.75 14h2.5",
  box: "M8 1.75 14 5v6l-6 3.25L2 11V5zM2 5l6 3.25L14 5M8 8.25v6",
  check: "m3 8.5 3.25 3.25L13 4.5",
  chevron: "m6 3 5 5-5 5",
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  close: "m3.5 3.5 9 9m0-9-9 9",
  disabled: `${RING}M3.75 12.25l8.5-8.5`,
  half: `${RING}M8 1.75v12.5M8 5h5M8 8h6M8 11h5`,
  list: "M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4h.01M2.5 8h.01M2.5 12h.01",
  lock: "M3.25 7.25h9.5v6.5h-9.5zM5.25 7V5a2.75 2.75 0 0 1 5.5 0v2",
  offline:
    "M2 2l12 12M1.75 6.25a9 9 0 0 1 2-1.5M7.5 3.5a9 9 0 0 1 6.75 2.75M4.25 9.25A5.5 5.5 0 0 1 7 7.75M8 12.5h.01",
  panic: "M8 1.75v6M4.5 3.75a5.75 5.75 0 1 0 7 0",
  pause: `${RING}M6.5 5.75v4.5M9.5 5.75v4.5`,
  pin: "M5.5 2h5l-.5 4.5 2.5 3h-9l2.5-3zM8 9.5v5",
  play: `${RING}M6.75 5.75v4.5L10.25 8z`,
  pulse: "M1.5 8h3l2-5 3 10 2-5h3",
  question: `${RING}M6.25 6.5A1.75 1.75 0 1 1 8 8.25v.5M8 11.25h.01`,
  restart: "M13.5 8a5.5 5.5 0 1 1-1.75-4L13.5 5.75M13.5 2.25v3.5H10",
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 1 0 0-9.5M10.5 10.5 14 14",
  settings:
    "M2 4.5h6.5m3.5 0h2M2 11.5h2m3.5 0H14M10.25 2.75a1.75 1.75 0 1 0 .01 0M5.75 9.75a1.75 1.75 0 1 0 .01 0",
  spinner: "M8 1.75A6.25 6.25 0 1 1 1.75 8",
  sprout:
    "M6.5 2a6 6 0 0 1 3 0M12.4 3.6a6 6 0 0 1 1.5 2.6M13.9 9.8a6 6 0 0 1-1.5 2.6M9.5 14a6 6 0 0 1-3 0M3.6 12.4a6 6 0 0 1-1.5-2.6M2.1 6.2a6 6 0 0 1 1.5-2.6",
  stop: `${RING}M6 6h4v4H6z`,
  target: `${RING}M8 6.75a1.25 1.25 0 1 0 .01 0`,
  terminal: "M1.75 2.75h12.5v10.5H1.75zM4.5 6l2 2-2 2M8.5 10.25h3",
};

/** A filled shape, and the mark on it. */
const SOLIDS = {
  ok: [RING, "m5.25 8.25 1.9 1.9 3.6-4"],
  failed: ["M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4z", "m5.75 5.75 4.5 4.5m0-4.5-4.5 4.5"],
  warning: ["M8 1.9 14.75 13.75H1.25z", "M8 6.25v3M8 11.75h.01"],
};

export type IconName = keyof typeof OUTLINES | keyof typeof SOLIDS;

function isSolid(name: IconName): name is keyof typeof SOLIDS {
  return name in SOLIDS;
}

/** Always beside words that say the same, so screen readers skip it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      {isSolid(name) ? (
        <>
          <path d={SOLIDS[name][0]} fill="currentColor" />
          <path d={SOLIDS[name][1]} class="icon-mark" />
        </>
      ) : (
        <path d={OUTLINES[name]} />
      )}
    </svg>
  );
}
