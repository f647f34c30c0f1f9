/** Every verdict has a shape and a word, as well as a colour. */

import "./status.css";

import type { ComponentChildren } from "preact";

import { capital } from "../logic/format";
import { PROGRESSIVE } from "../logic/operations";
import { isService, type State, type Subject } from "../logic/trouble";
import { Icon, type IconName } from "./icon";

export type Tone = "good" | "warn" | "bad" | "busy" | "plain";

export interface Look {
  tone: Tone;
  icon: IconName;
}

export const GOOD: Look = { tone: "good", icon: "ok" };
export const WARN: Look = { tone: "warn", icon: "warning" };
export const BAD: Look = { tone: "bad", icon: "failed" };
export const BUSY: Look = { tone: "busy", icon: "spinner" };
export const UNKNOWN: Look = { tone: "plain", icon: "question" };
export const OFF: Look = { tone: "plain", icon: "disabled" };

export const STATE_LOOKS: Record<State, Look> = {
  monitored: GOOD,
  ok: GOOD,
  warning: WARN,
  failed: BAD,
  stale: { tone: "warn", icon: "clock" },
  starting: { tone: "busy", icon: "sprout" },
  active: { tone: "busy", icon: "target" },
  collecting: { tone: "busy", icon: "half" },
  started: { tone: "plain", icon: "play" },
  stopped: { tone: "plain", icon: "stop" },
  disabled: OFF,
};

export function Status({ look, word, pill }: { look: Look; word: string; pill?: boolean }) {
  return (
    <span class={`status ${look.tone} ${pill ? "pill" : ""}`}>
      <Icon name={look.icon} />
      {word}
    </span>
  );
}

/** For narrow places: the word is there for screen readers and on hovering. */
export function Mark({ look, word }: { look: Look; word: string }) {
  return (
    <span class={`status ${look.tone}`} role="img" aria-label={word} title={word}>
      <Icon name={look.icon} />
    </span>
  );
}

export function stateWord(state: State): string {
  return state === "ok" ? "OK" : capital(state);
}

export function StateBadge({ subject, pill }: { subject: Subject; pill?: boolean }) {
  if (isService(subject) && subject.operation_active && subject.operation) {
    return <Status look={BUSY} word={PROGRESSIVE[subject.operation.action]} pill={pill} />;
  }
  return <Status look={STATE_LOOKS[subject.state]} word={stateWord(subject.state)} pill={pill} />;
}

export function Tag({
  tone = "plain",
  icon,
  children,
}: {
  tone?: Tone;
  icon?: IconName;
  children: ComponentChildren;
}) {
  return (
    <span class={`tag ${tone}`}>
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}

/** What keeps Sermo from looking after it as usual. */
export function SubjectTags({ subject }: { subject: Subject }) {
  return (
    <>
      {isService(subject) && subject.status === "paused" && <Tag icon="pause">Paused</Tag>}
      {subject.enabled && !subject.monitored && <Tag icon="pause">Not monitored</Tag>}
      {isService(subject) && subject.active_locks.length > 0 && <Tag icon="lock">Locked</Tag>}
      {subject.dry_run && <Tag>Dry run</Tag>}
    </>
  );
}
