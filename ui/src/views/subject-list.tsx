/** What the lists of services and of watches share: filters, order, groups, pins and pages. */

import "./subject-list.css";

import { capital, number } from "../logic/format";
import { collator, filter, paginate, sort, STATE_FILTERS, type SortKey } from "../logic/listing";
import { href } from "../logic/route";
import { keyOf, severity, viewOf, type Subject } from "../logic/trouble";
import { Button, Checkbox, FilterBox, Segments, Select, type Choice } from "../parts/controls";
import { Empty } from "../parts/notice";
import { StateBadge, SubjectTags } from "../parts/status";
import { StripLegend } from "../parts/strip";
import { Pager, Table, type Column } from "../parts/table";
import { useCell } from "../state/cell";
import { setFilter, useRoute } from "../state/location";
import { prefer, preferences } from "../state/preferences";

export interface SubjectColumn<T> extends Omit<Column<T>, "sort"> {
  /** What the address calls this order, and its key. */
  order?: [id: string, key: SortKey<T>];
}

const DEFAULT_ORDER = "state";

export function useIsPinned(): (subject: Subject) => boolean {
  const pins = new Set(useCell(preferences).pins);
  return (subject) => pins.size > 0 && pins.has(keyOf(subject));
}

export function SubjectLink({ subject }: { subject: Subject }) {
  const { range } = useRoute().params;
  return (
    <a class="name" href={href(viewOf(subject), subject.name, { range })}>
      {subject.display_name}
    </a>
  );
}

export function Pin({ subject }: { subject: Subject }) {
  const { pins } = useCell(preferences);
  const key = keyOf(subject);
  const isPinned = pins.includes(key);
  const toggle = () => prefer({ pins: isPinned ? pins.filter((pin) => pin !== key) : [...pins, key] });
  return (
    <Button
      kind="quiet"
      icon="pin"
      label={`Pin ${subject.display_name}`}
      pressed={isPinned}
      onClick={toggle}
    />
  );
}

function leadingColumns<T extends Subject>(note: (subject: T) => string): SubjectColumn<T>[] {
  const name = (subject: T) => (
    <>
      <div class="subject-name">
        <SubjectLink subject={subject} />
        <SubjectTags subject={subject} />
      </div>
      <p class="subject-note" title={note(subject)}>
        {note(subject)}
      </p>
    </>
  );
  return [
    { title: "Name", layout: "lead", cell: name, order: ["name", (subject) => subject.display_name] },
    {
      title: "State",
      layout: "snug small",
      cell: (subject) => <StateBadge subject={subject} />,
      order: [DEFAULT_ORDER, severity],
    },
  ];
}

function Filters({ noun, subjects, orders }: { noun: string; subjects: Subject[]; orders: Choice[] }) {
  const { q, state, category, group, sort: order = DEFAULT_ORDER } = useRoute().params;
  const categories = [...new Set(subjects.map((subject) => subject.category))].sort(collator.compare);
  const states = Object.entries(STATE_FILTERS).flatMap(([name, test]): Choice[] => {
    const amount = subjects.filter(test).length;
    return amount || name === state ? [[name, `${capital(name)} ${number(amount)}`]] : [];
  });
  return (
    <div class="row padded">
      <FilterBox label={`Filter ${noun}`} value={q} onChange={(q) => setFilter({ q })} />
      <Segments
        label="State"
        value={state}
        choices={[["", `All ${number(subjects.length)}`], ...states]}
        onChange={(state) => setFilter({ state })}
      />
      <Select
        label="Category"
        value={category}
        choices={[["", "All categories"], ...categories.map((name): Choice => [name, name])]}
        onChange={(category) => setFilter({ category })}
      />
      <span class="without-headings">
        <Select
          label="Order"
          value={order}
          choices={orders}
          onChange={(sort) => setFilter({ sort, reverse: "" })}
        />
      </span>
      <Checkbox checked={Boolean(group)} onChange={(on) => setFilter({ group: on ? "category" : "" })}>
        Group by category
      </Checkbox>
    </div>
  );
}

interface SubjectListProps<T> {
  noun: string;
  subjects: T[];
  /** The line under its name. */
  note: (subject: T) => string;
  columns: SubjectColumn<T>[];
}

export function SubjectList<T extends Subject>({ noun, subjects, note, columns: own }: SubjectListProps<T>) {
  const { params } = useRoute();
  const { sort: current = DEFAULT_ORDER, reverse, group } = params;
  const isPinned = useIsPinned();
  const pin: SubjectColumn<T> = {
    title: "Pin",
    layout: "tool pin",
    cell: (subject) => <Pin subject={subject} />,
  };
  const all = [...leadingColumns(note), ...own, pin];

  const key = all.find(({ order }) => order?.[0] === current)?.order?.[1];
  const order = { key, isPinned, reversed: Boolean(reverse), grouped: Boolean(group) };
  const page = paginate(sort(filter(subjects, params), order), params.page);
  const rises = (current === "name") !== Boolean(reverse);
  const sortBy = (id: string): Column<T>["sort"] => ({
    direction: id !== current ? undefined : rises ? "ascending" : "descending",
    toggle: () => setFilter({ sort: id, reverse: id === current && !reverse ? "1" : "" }),
  });
  const orders = all.flatMap(({ order, title }): Choice[] => (order ? [[order[0], `Sort: ${title}`]] : []));

  return (
    <div class="panel">
      <Filters noun={noun} subjects={subjects} orders={orders} />
      {page.total ? (
        <>
          <Table
            label={capital(noun)}
            columns={all.map((column) => ({ ...column, sort: column.order && sortBy(column.order[0]) }))}
            rows={page.rows}
            keyOf={keyOf}
            groupOf={
              group ? (subject) => (isPinned(subject) ? "Pinned" : capital(subject.category)) : undefined
            }
          />
          <div class="panel-foot table-foot">
            <StripLegend />
            <Pager page={page} />
          </div>
        </>
      ) : (
        <Empty icon="search" title={`No ${noun} match`}>
          <Button onClick={() => setFilter({ q: "", state: "", category: "" })}>Clear the filters</Button>
        </Empty>
      )}
    </div>
  );
}
