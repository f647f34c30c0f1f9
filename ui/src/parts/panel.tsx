import "./panel.css";

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface PanelProps {
  title: string;
  /** Beside the title. */
  tools?: ComponentChildren;
  /** Its content reaches the edges, as a table or a list does. */
  flush?: boolean;
  children: ComponentChildren;
}

export function Panel({ title, tools, flush, children }: PanelProps) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {tools && <div class="row small">{tools}</div>}
      </div>
      {flush ? children : <div class="panel-body stack">{children}</div>}
    </section>
  );
}

export function PageHead({
  title,
  about,
  children,
}: {
  title: string;
  about: string;
  children?: ComponentChildren;
}) {
  return (
    <div class="page-head">
      <div class="stack tight">
        <h1>{title}</h1>
        <p class="muted">{about}</p>
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

export type Fact = [label: string, value: ComponentChildren];

/** Those without a value are left out. */
export function Facts({ facts, across }: { facts: Fact[]; across?: boolean }) {
  return (
    <dl class={across ? "facts-across" : "facts"}>
      {facts
        .filter(([, value]) => value !== undefined && value !== false && value !== "")
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
