import "./overview.css";

import { OperationDialog } from "../../dialogs/operation";
import { count } from "../../logic/format";
import { subjectsOf } from "../../logic/merge";
import { whyNot } from "../../logic/operations";
import { href } from "../../logic/route";
import { isService, keyOf, troubles, verdict, type Subject } from "../../logic/trouble";
import { Button } from "../../parts/controls";
import { RecentEvents } from "../../parts/event-list";
import { Icon } from "../../parts/icon";
import { OperationCard } from "../../parts/operation-card";
import { STATE_LOOKS, StateBadge, SubjectTags } from "../../parts/status";
import { Moment } from "../../parts/time";
import { Trouble } from "../../parts/trouble";
import { useCell } from "../../state/cell";
import { useCanAct, useSession, useSnapshot } from "../../state/context";
import { openDialog } from "../../state/overlays";
import { SubjectLink } from "../subject-list";
import { Calm } from "./calm";
import { HostGauges, Volumes } from "./gauges";
import { Tiles } from "./tiles";

const MAX_TROUBLES = 8;
const MAX_OPERATIONS = 6;

function Verdict({ subjects }: { subjects: Subject[] }) {
  const { time } = useSnapshot().daemon;
  const { failure } = useCell(useSession().store.status);
  const { state, headline } = verdict(subjects);
  // Old good news must not look like news.
  const look = failure ? STATE_LOOKS.stale : STATE_LOOKS[state];
  const warned =
    state === "failed" ? troubles(subjects).filter((subject) => subject.state !== "failed").length : 0;
  return (
    <div class={`verdict ${look.tone}`}>
      <span class="verdict-icon">
        <Icon name={look.icon} />
      </span>
      <div>
        <h1 aria-live="polite">{failure ? `Last seen: ${headline.toLowerCase()}` : headline}</h1>
        <p class="muted">
          {warned > 0 && `${count(warned, "more needs", "more need")} a look. `}As of <Moment at={time} />
        </p>
      </div>
    </div>
  );
}

function Remedy({ subject }: { subject: Subject }) {
  if (!useCanAct() || !isService(subject)) return null;
  const action = subject.status === "inactive" ? "start" : "restart";
  const verb = action === "start" ? "Start" : "Restart";
  return (
    <Button
      icon={action === "start" ? "play" : "restart"}
      label={`${verb} ${subject.display_name}`}
      off={whyNot(subject, action)}
      onClick={() => openDialog(<OperationDialog service={subject} action={action} />)}
    >
      {verb}
    </Button>
  );
}

function Attention({ subjects }: { subjects: Subject[] }) {
  const all = troubles(subjects);
  const unshown = all.slice(MAX_TROUBLES);
  const services = unshown.filter(isService).length;
  const watches = unshown.length - services;
  if (!all.length) return null;
  return (
    <section class="attention" aria-label="Needs attention">
      {all.slice(0, MAX_TROUBLES).map((subject) => (
        <Trouble key={keyOf(subject)} subject={subject}>
          <div class="row">
            <h2>
              <SubjectLink subject={subject} />
            </h2>
            <StateBadge subject={subject} />
            <SubjectTags subject={subject} />
            <span class="attention-kind muted small">
              {isService(subject) ? subject.unit : `${subject.type} watch`}
            </span>
            <Remedy subject={subject} />
          </div>
        </Trouble>
      ))}
      {unshown.length > 0 && (
        <div class="row">
          {services > 0 && (
            <a class="button" href={href("services", undefined, { state: "attention" })}>
              {count(services, "more service")} in trouble
            </a>
          )}
          {watches > 0 && (
            <a class="button" href={href("watches", undefined, { state: "attention" })}>
              {count(watches, "more watch", "more watches")} in trouble
            </a>
          )}
        </div>
      )}
    </section>
  );
}

export function Overview() {
  const snapshot = useSnapshot();
  const subjects = subjectsOf(snapshot);
  const operated = [...snapshot.services.values()].filter((service) => service.operation_active);
  return (
    <div class="overview">
      <Verdict subjects={subjects} />
      <Attention subjects={subjects} />
      {operated.length > 0 && (
        <div class="operations">
          {operated.slice(0, MAX_OPERATIONS).map((service) => (
            <OperationCard key={service.name} service={service} linked />
          ))}
          {operated.length > MAX_OPERATIONS && (
            <p class="muted">{count(operated.length, "operation")} are running in all.</p>
          )}
        </div>
      )}
      <Tiles />
      <div class="columns">
        <div class="stack">
          <Calm />
          <RecentEvents />
        </div>
        <div class="stack">
          <HostGauges />
          <Volumes />
        </div>
      </div>
    </div>
  );
}
