/** What stands in the place of content: nothing to show, not yet, or not at all. */

import "./notice.css";

import type { ComponentChildren } from "preact";

import { describeFailure } from "../state/failure";
import type { Resource } from "../state/use-resource";
import { Icon, type IconName } from "./icon";
import { WARN, type Look } from "./status";

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon name={icon} />
      </span>
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading({ note }: { note?: string }) {
  return (
    <div class="loading" role="status">
      <p class={note ? "muted" : "unseen"}>{note ?? "Loading"}</p>
      <i />
      <i />
      <i />
    </div>
  );
}

interface CalloutProps {
  look: Look;
  role?: "alert" | "status";
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Callout({ look, role, action, children }: CalloutProps) {
  return (
    <div class={`callout ${look.tone}`}>
      <Icon name={look.icon} />
      <div role={role}>{children}</div>
      {action}
    </div>
  );
}

interface LoadedProps<T> {
  resource: Resource<T>;
  /** Shown while it loads. */
  note?: string;
  children: (value: T) => ComponentChildren;
}

export function Loaded<T>({ resource: { value, failure }, note, children }: LoadedProps<T>) {
  if (value === undefined) {
    if (!failure) return <Loading note={note} />;
    return (
      <Empty icon="warning" title="This could not be loaded">
        <p>{describeFailure(failure)}</p>
      </Empty>
    );
  }
  return (
    <>
      {failure && failure.kind !== "unreachable" && (
        <Callout look={WARN}>This may be out of date. {describeFailure(failure)}</Callout>
      )}
      {children(value)}
    </>
  );
}
