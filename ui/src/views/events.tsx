import type { EventQuery } from "../api/transport";
import type { EventPage } from "../api/types";
import { ClearEventsDialog } from "../dialogs/maintenance";
import { collator, PAGE_SIZE } from "../logic/listing";
import { findRange, RANGES } from "../logic/ranges";
import type { Params } from "../logic/route";
import { Button, Checkbox, Select, type Choice } from "../parts/controls";
import { EventList } from "../parts/event-list";
import { Empty, Loaded } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { useCanAct, useSession, useSnapshot } from "../state/context";
import { setFilter, setParams, useRoute } from "../state/location";
import { openDialog } from "../state/overlays";
import { useResource } from "../state/use-resource";

const FILTERS = ["service", "watch", "app", "kind", "status", "since", "errors"];
const STATUSES = ["ok", "blocked", "failed", "preflight_failed", "postflight_failed", "orphan_processes"];
const KINDS = [
  ...[
    "action",
    "alert",
    "cascade",
    "dry-run",
    "error",
    "expand",
    "expand-failed",
    "expand-skipped",
    "firing",
    "hook",
  ],
  ...["hook-failed", "kill", "kill-failed", "makestep", "makestep-failed", "makestep-skipped", "notify"],
  ...[
    "notify-failed",
    "notify-suppressed",
    "panic-suppressed",
    "recovered",
    "reload",
    "suppressed",
    "warning",
  ],
];

function queryOf({ service, watch, app, kind, status, since, errors, before }: Params): EventQuery {
  return {
    limit: PAGE_SIZE,
    before_id: Number(before) || undefined,
    seconds: findRange(since)?.seconds,
    only_errors: errors ? true : undefined,
    ...{ service, watch, app, kind, status },
  };
}

function NameFilter({
  param,
  label,
  all,
  names,
}: {
  param: string;
  label: string;
  all: string;
  names: string[];
}) {
  const choices: Choice[] = [["", all], ...names.map((name): Choice => [name, name])];
  return (
    <Select
      label={label}
      value={useRoute().params[param]}
      choices={choices}
      onChange={(name) => setFilter({ [param]: name })}
    />
  );
}

function Filters() {
  const { services, watches } = useSnapshot();
  const { app, since, errors } = useRoute().params;
  const spans: Choice[] = [["", "Any time"], ...RANGES.map(({ id, label }): Choice => [id, `Last ${label}`])];
  return (
    <div class="row">
      <NameFilter
        param="service"
        label="Service"
        all="All services"
        names={[...services.keys()].sort(collator.compare)}
      />
      <NameFilter
        param="watch"
        label="Watch"
        all="All watches"
        names={[...watches.keys()].sort(collator.compare)}
      />
      {app && <NameFilter param="app" label="App" all="All apps" names={[app]} />}
      <NameFilter param="kind" label="Kind" all="All kinds" names={KINDS} />
      <NameFilter param="status" label="Status" all="Any status" names={STATUSES} />
      <Select label="Time" value={since} choices={spans} onChange={(since) => setFilter({ since })} />
      <Checkbox checked={Boolean(errors)} onChange={(on) => setFilter({ errors: on ? "1" : "" })}>
        Only alerts and errors
      </Checkbox>
    </div>
  );
}

function NoEvents() {
  const { params } = useRoute();
  if (!FILTERS.some((key) => params[key]))
    return <Empty icon="list" title={params.before ? "No older events" : "No events yet"} />;
  return (
    <Empty icon="search" title="No events match">
      <Button onClick={() => setFilter(Object.fromEntries(FILTERS.map((key) => [key, ""])))}>
        Clear the filters
      </Button>
    </Empty>
  );
}

function Paging({ page }: { page: EventPage | undefined }) {
  const { before } = useRoute().params;
  const older = page?.has_more ? page.next_before_id : undefined;
  return (
    <div class="row">
      <Button off={!before && "These are the newest"} onClick={() => setParams({ before: "" })}>
        Newest
      </Button>
      <Button off={!older && "There are no older ones"} onClick={() => setParams({ before: String(older) })}>
        Older
      </Button>
    </div>
  );
}

export function EventsView() {
  const { transport } = useSession();
  const { lastEventId, round } = useSnapshot();
  const query = queryOf(useRoute().params);
  const page = useResource(JSON.stringify(query), () => transport.events(query), [lastEventId, round]);
  return (
    <>
      <PageHead title="Events" about="What Sermo saw and did, newest first. Times are UTC.">
        {useCanAct() && <Button onClick={() => openDialog(<ClearEventsDialog />)}>Delete events…</Button>}
      </PageHead>
      <div class="panel">
        <div class="table-foot padded">
          <Filters />
          <Paging page={page.value} />
        </div>
        <Loaded resource={page}>
          {({ events }) => (events.length ? <EventList events={events} /> : <NoEvents />)}
        </Loaded>
      </div>
    </>
  );
}
