import type { Timestamp } from "../api/types";
import { age, moment } from "../logic/format";
import { now, useClockText } from "../state/clock";

function Time({ at, text }: { at: Timestamp; text: string }) {
  return (
    <time dateTime={at} title={at.replace("T", " ").replace("Z", " UTC")}>
      {text}
    </time>
  );
}

/** "3m" */
export function Age({ since }: { since: Timestamp }) {
  return <Time at={since} text={useClockText((time) => age(time - Date.parse(since)))} />;
}

/** "3m ago" or "in 3m" */
export function Relative({ at }: { at: Timestamp }) {
  const text = useClockText((time) => {
    const ahead = Date.parse(at) - time;
    return ahead > 1000 ? `in ${age(ahead)}` : `${age(-ahead)} ago`;
  });
  return <Time at={at} text={text} />;
}

/** "12:30:00 UTC" */
export function Moment({ at, bare }: { at: Timestamp; bare?: boolean }) {
  return <Time at={at} text={moment(Date.parse(at), now()) + (bare ? "" : " UTC")} />;
}
