/** What Sermo did about a trouble, or why it holds back. */

import type { ComponentChildren } from "preact";

import type { Operation, SermoEvent, Service, Watch } from "../api/types";
import { capital } from "../logic/format";
import { describeDoing } from "../logic/operations";
import { isService, reasonOf, relatedAction, relatedOperation, type Subject } from "../logic/trouble";
import { useSnapshot } from "../state/context";
import { eventHeadline, eventLook } from "./event-list";
import { Icon } from "./icon";
import { BUSY, type Look } from "./status";
import { Moment, Relative } from "./time";

const HOLDING: Look = { tone: "plain", icon: "pause" };

type Deed = Pick<SermoEvent, "kind" | "action" | "status" | "time" | "message">;

function Line({ look, children }: { look?: Look; children: ComponentChildren }) {
  return (
    <li class={look?.tone}>
      {look && <Icon name={look.icon} />}
      <p>{children}</p>
    </li>
  );
}

/** Without those parts of its message that repeat what is wrong. */
function DeedLine({ deed, reason }: { deed: Deed; reason: string }) {
  const message = deed.message.replace(/; rule .*/s, "");
  const gist = message.endsWith(`: ${reason}`) ? message.slice(0, -`: ${reason}`.length) : message;
  return (
    <Line look={eventLook(deed)}>
      <strong>{eventHeadline(deed)}</strong> <Relative at={deed.time} />
      {gist && <span class="muted">: {gist}</span>}
    </Line>
  );
}

function asDeed({ action, status, finished_at: time = "", message = "" }: Operation): Deed {
  return {
    kind: status === "ok" ? "action" : status === "blocked" ? "suppressed" : "error",
    action,
    status,
    time,
    message,
  };
}

function lockNames(names: string[]): string {
  const named = names.filter(Boolean).map((name) => `“${name}”`);
  return named.length ? `Locked by ${named.join(", ")}` : "Locked";
}

function until({ next_eligible_at: at }: Service): ComponentChildren {
  return (
    at && (
      <>
        {" "}
        It may act again <Relative at={at} />, at <Moment at={at} />.
      </>
    )
  );
}

/** Nothing if Sermo is free to act. */
export function describeHold(service: Service): ComponentChildren {
  if (service.active_locks.length)
    return `${lockNames(service.active_locks)}: no operation runs until that ends.`;
  switch (service.remediation_state) {
    case "cooldown":
      return <>Sermo waits out the cooldown.{until(service)}</>;
    case "backoff":
      return <>Sermo backs off after repeated attempts.{until(service)}</>;
    case "rate_limit":
      return <>Sermo has used up its allowed attempts.{until(service)}</>;
    case "panic":
      return "Panic mode is on, so Sermo does not act.";
    case "dry_run":
      return "This is a dry run: Sermo only reports what it would do.";
    case "paused":
      return "Monitoring is paused, so Sermo does not act.";
    case "none":
      return "No rule acts on this service, so it is up to you.";
    case "eligible":
      return undefined;
  }
}

function ServiceResponse({ service }: { service: Service }) {
  if (service.operation_active && service.operation) {
    const { action, steps } = service.operation;
    return (
      <Line look={BUSY}>
        <strong>{describeDoing(action, "it")} now.</strong>{" "}
        <span class="muted">{capital(steps.at(-1)?.title ?? "")}</span>
      </Line>
    );
  }
  const hold = describeHold(service);
  const attempt = relatedOperation(service);
  const latest = relatedAction(service);
  // An event is told only if it is neither that of the attempt nor that of the hold.
  const isAttempt = attempt && latest?.action === attempt.action && latest.status === attempt.status;
  const isHold = hold && service.remediation_state !== "none" && latest?.kind === "suppressed";
  return (
    <>
      {attempt && <DeedLine deed={asDeed(attempt)} reason={reasonOf(service)} />}
      {latest && !isAttempt && !isHold && <DeedLine deed={latest} reason={reasonOf(service)} />}
      {hold && <Line look={attempt || latest ? HOLDING : undefined}>{hold}</Line>}
      {!attempt && !latest && !hold && <Line>Nothing yet. Sermo acts once a rule fires.</Line>}
    </>
  );
}

function WatchResponse({ watch }: { watch: Watch }) {
  const { panic } = useSnapshot().daemon;
  const latest = relatedAction(watch);
  const hold = panic ? "Panic mode is on, so no hook or action runs." : watch.dry_run && "This is a dry run.";
  return (
    <>
      {latest && <DeedLine deed={latest} reason={reasonOf(watch)} />}
      {hold && <Line look={latest && HOLDING}>{hold}</Line>}
      {!latest && !hold && <Line>It has run no hook or action.</Line>}
    </>
  );
}

export function Response({ subject }: { subject: Subject }) {
  return (
    <ul class="response">
      {isService(subject) ? <ServiceResponse service={subject} /> : <WatchResponse watch={subject} />}
    </ul>
  );
}
