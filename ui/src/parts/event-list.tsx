import "./event-list.css";

import type { EventQuery } from "../api/transport";
import type { SermoEvent } from "../api/types";
import { words } from "../logic/format";
import { href } from "../logic/route";
import { useSession, useSnapshot } from "../state/context";
import { useResource } from "../state/use-resource";
import { Icon } from "./icon";
import { Empty, Loaded } from "./notice";
import { Panel } from "./panel";
import { BAD, GOOD, WARN, type Look } from "./status";
import { Moment, Relative } from "./time";

const RECENT = 6;
const NEUTRAL: Look = { tone: "plain", icon: "target" };

const DEEDS: Record<string, string> = {
  start: "Started",
  stop: "Stopped",
  restart: "Restarted",
  reload: "Reloaded",
  resume: "Resumed",
  repair: "Repaired",
  reap: "Reaped",
  button: "Command run",
  close_session: "Session closed",
  mount: "Mounted",
  umount: "Unmounted",
  alert: "Blockers alerted",
  lock: "Locked",
  unlock: "Unlocked",
  monitor: "Monitoring resumed",
  unmonitor: "Monitoring paused",
  "external-stop": "Stopped from outside",
};

export function eventLook({ kind }: Pick<SermoEvent, "kind">): Look {
  if (kind === "error" || kind === "firing" || kind.endsWith("-failed")) return BAD;
  if (kind === "alert" || kind === "warning") return WARN;
  if (kind.endsWith("suppressed") || kind.endsWith("-skipped")) return { tone: "warn", icon: "pause" };
  if (kind === "recovered") return GOOD;
  return kind === "action" ? { tone: "busy", icon: "check" } : NEUTRAL;
}

/** Such as "Restart held back". */
export function eventHeadline({
  kind,
  action,
  status,
}: Pick<SermoEvent, "kind" | "action" | "status">): string {
  if (!action) return kind === "suppressed" ? "Held back" : words(kind);
  if (kind === "suppressed") return `${words(action)} held back`;
  if (kind === "error") return `${words(action)} ${status === "preflight_failed" ? "refused" : "failed"}`;
  if (kind === "dry-run") return `${words(action)} (dry run)`;
  return kind === "action" ? (DEEDS[action] ?? words(action)) : words(kind);
}

function origin({ kind, status, rule, check, caller_uid: uid }: SermoEvent): string {
  const parts = [
    kind,
    status,
    rule && `rule ${rule}`,
    check && `check ${check}`,
    uid !== undefined && `by UID ${uid}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function Subject({ event: { service, watch } }: { event: SermoEvent }) {
  if (watch) return <a href={href("watches", watch)}>{watch}</a>;
  return service ? <a href={href("services", service)}>{service}</a> : null;
}

interface EventListProps {
  events: SermoEvent[];
  brief?: boolean;
  /** They are all of the service or watch whose page this is. */
  unnamed?: boolean;
}

export function EventList({ events, brief, unnamed }: EventListProps) {
  return (
    <ol class={`lines events ${brief ? "brief" : ""}`} aria-label="Events">
      {events.map((event) => (
        <li key={event.id} class={eventLook(event).tone}>
          <Icon name={eventLook(event).icon} />
          <div class="event-title">
            <strong>{eventHeadline(event)}</strong> {!unnamed && <Subject event={event} />}
          </div>
          <div class="event-time">
            {brief ? <Relative at={event.time} /> : <Moment at={event.time} bare />}
          </div>
          <div class="event-text">
            <p>{event.message}</p>
            {!brief && <p class="event-origin">{origin(event)}</p>}
            {!brief && event.output && <pre>{event.output}</pre>}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** Of one service or watch, or of all. */
export function RecentEvents({ filter = {} }: { filter?: Pick<EventQuery, "service" | "watch"> }) {
  const { transport } = useSession();
  const { lastEventId, round } = useSnapshot();
  const page = useResource(JSON.stringify(filter), () => transport.events({ ...filter, limit: RECENT }), [
    lastEventId,
    round,
  ]);
  return (
    <Panel title="Recent events" flush tools={<a href={href("events", undefined, filter)}>All events</a>}>
      <Loaded resource={page}>
        {({ events }) =>
          events.length ? (
            <EventList events={events} brief unnamed={Boolean(filter.service ?? filter.watch)} />
          ) : (
            <Empty icon="list" title="No events yet" />
          )
        }
      </Loaded>
    </Panel>
  );
}
