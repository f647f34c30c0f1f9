import "./subject-head.css";

import type { ComponentChildren } from "preact";

import { href } from "../logic/route";
import { isHealthy, isService, isTroubled, reasonOf, viewOf, type Subject } from "../logic/trouble";
import { Icon } from "../parts/icon";
import { Callout } from "../parts/notice";
import { STATE_LOOKS, StateBadge, SubjectTags } from "../parts/status";
import { Trouble } from "../parts/trouble";
import { useRoute } from "../state/location";
import { Pin } from "./subject-list";

/** The top of a service's or a watch's own page. The children are its actions. */
export function SubjectHead({ subject, children }: { subject: Subject; children: ComponentChildren }) {
  const { range } = useRoute().params;
  const view = viewOf(subject);
  const about = [isService(subject) ? subject.unit : subject.type, subject.category, subject.description];
  const reason = !isHealthy(subject) && !isTroubled(subject) && reasonOf(subject);
  return (
    <>
      <div class="page-head">
        <div class="subject-title">
          <a
            class="button square"
            href={href(view, undefined, { range })}
            aria-label={`All ${view}`}
            title={`All ${view}`}
          >
            <Icon name="back" />
          </a>
          <div class="row">
            <h1>{subject.display_name}</h1>
            <StateBadge subject={subject} pill />
            <SubjectTags subject={subject} />
            <Pin subject={subject} />
          </div>
          <p class="muted">{about.filter(Boolean).join(" · ")}</p>
        </div>
        {children}
      </div>
      {isTroubled(subject) && <Trouble subject={subject} />}
      {reason && <Callout look={STATE_LOOKS[subject.state]}>{reason}</Callout>}
    </>
  );
}
