import "./trouble.css";

import type { ComponentChildren } from "preact";

import { onset, reasonOf, type Subject } from "../logic/trouble";
import { Response } from "./response";
import { STATE_LOOKS } from "./status";
import { Age, Moment } from "./time";

/** The three answers: what is wrong, since when, and what Sermo did. The children go above them. */
export function Trouble({ subject, children }: { subject: Subject; children?: ComponentChildren }) {
  return (
    <article class={`panel trouble ${STATE_LOOKS[subject.state].tone}`} aria-label={subject.display_name}>
      {children}
      <dl>
        <div>
          <dt>What is wrong</dt>
          <dd>{reasonOf(subject) || `It is ${subject.state}.`}</dd>
        </div>
        <div>
          <dt>Since</dt>
          <dd>
            <strong>
              <Age since={onset(subject)} />
            </strong>{" "}
            <span class="muted">
              <Moment at={onset(subject)} />
            </span>
          </dd>
        </div>
        <div>
          <dt>What Sermo did</dt>
          <dd>
            <Response subject={subject} />
          </dd>
        </div>
      </dl>
    </article>
  );
}
