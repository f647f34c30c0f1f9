/** What is wrong, and which of Sermo's deeds belong to it. */

import type {
  Operation,
  SermoEvent,
  Service,
  ServiceState,
  Timestamp,
  Watch,
  WatchState,
} from "../api/types";
import { count } from "./format";

export type Subject = Service | Watch;
export type State = ServiceState | WatchState;

/** The worst first. */
const STATE_ORDER: State[] = [
  "failed",
  "warning",
  "stale",
  "starting",
  "active",
  "collecting",
  "stopped",
  "started",
  "monitored",
  "ok",
  "disabled",
];

const FAILED_ATTEMPTS = ["failed", "postflight_failed", "orphan_processes"];
/** An attempt that fails is logged first, and the next cycle then changes the state. */
const ATTEMPT_LEAD_MS = 60_000;

export function isService(subject: Subject): subject is Service {
  return "unit" in subject;
}

export function viewOf(subject: Subject): "services" | "watches" {
  return isService(subject) ? "services" : "watches";
}

export function keyOf(subject: Subject): string {
  return `${viewOf(subject)}/${subject.name}`;
}

export function severity(subject: Subject): number {
  return STATE_ORDER.length - STATE_ORDER.indexOf(subject.state);
}

export function isTroubled(subject: Subject): boolean {
  return ["failed", "warning", "stale"].includes(subject.state);
}

export function isHealthy(subject: Subject): boolean {
  return subject.state === "monitored" || subject.state === "ok";
}

export function isPaused(subject: Subject): boolean {
  return subject.enabled && !subject.monitored;
}

export function reasonOf(subject: Subject): string {
  return isService(subject) ? (subject.reason ?? "") : subject.message;
}

/** When its trouble began. A restart that does not help changes the state, but not this. */
export function onset(subject: Pick<Service, "failed_at" | "state_changed_at">): Timestamp {
  return subject.failed_at ?? subject.state_changed_at;
}

/** The worst first; then services before watches, and the newest first. */
export function troubles(subjects: Subject[]): Subject[] {
  return subjects
    .filter(isTroubled)
    .sort(
      (a, b) =>
        severity(b) - severity(a) ||
        Number(isService(b)) - Number(isService(a)) ||
        onset(b).localeCompare(onset(a)),
    );
}

function belongs(time: Timestamp, status: string | undefined, since: Timestamp): boolean {
  const lead = FAILED_ATTEMPTS.includes(status ?? "") ? ATTEMPT_LEAD_MS : 0;
  return Date.parse(time) + lead >= Date.parse(since);
}

/** The latest operation, if it has ended and was meant for this trouble. */
export function relatedOperation(service: Service): Operation | undefined {
  const { operation } = service;
  return operation?.finished_at && belongs(operation.finished_at, operation.status, onset(service))
    ? operation
    : undefined;
}

/** Last week's restart is no answer to today's failure. */
export function relatedAction(
  subject: Pick<Subject, "last_action" | "state_changed_at">,
): SermoEvent | undefined {
  const event = subject.last_action;
  return event && belongs(event.time, event.status, onset(subject)) ? event : undefined;
}

export interface Verdict {
  state: "failed" | "warning" | "starting" | "ok" | "disabled";
  headline: string;
}

function describe(subjects: Subject[], one: string, many: string): string {
  const services = subjects.filter(isService).length;
  const watches = subjects.length - services;
  const parts = [services && count(services, "service"), watches && count(watches, "watch", "watches")];
  return `${parts.filter(Boolean).join(" and ")} ${subjects.length === 1 ? one : many}`;
}

export function verdict(subjects: Subject[]): Verdict {
  const failed = subjects.filter((subject) => subject.state === "failed");
  const troubled = subjects.filter(isTroubled);
  const watched = subjects.filter((subject) => subject.enabled && subject.monitored);
  const unsettled = watched.filter((subject) => !isHealthy(subject));

  if (failed.length) return { state: "failed", headline: describe(failed, "is failing", "are failing") };
  if (troubled.length)
    return { state: "warning", headline: describe(troubled, "needs a look", "need a look") };
  if (unsettled.length)
    return { state: "starting", headline: describe(unsettled, "is starting", "are starting") };
  if (!watched.length) return { state: "disabled", headline: "Nothing is monitored" };
  return {
    state: "ok",
    headline: subjects.some(isPaused) ? "All that is monitored is healthy" : "Everything is healthy",
  };
}
