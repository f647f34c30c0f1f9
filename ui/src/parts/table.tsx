import "./table.css";

import { Fragment, type ComponentChildren } from "preact";

import { number } from "../logic/format";
import { PAGE_SIZE, type Page } from "../logic/listing";
import { setParams } from "../state/location";
import { Button } from "./controls";
import { Icon } from "./icon";

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  /** Classes for its cells; see table.css. */
  layout?: string;
  /** Makes its heading a button. */
  sort?: { direction: "ascending" | "descending" | undefined; toggle: () => void };
}

interface TableProps<T> {
  label: string;
  columns: Column<T>[];
  rows: T[];
  keyOf: (row: T) => string | number;
  /** Rows that are next to each other and in one group get its name as a heading. */
  groupOf?: (row: T) => string;
}

function Heading<T>({ column: { title, layout, sort } }: { column: Column<T> }) {
  return (
    <th scope="col" class={layout} aria-sort={sort?.direction}>
      {sort ? (
        <button type="button" onClick={sort.toggle}>
          {title}
          {sort.direction && <Icon name="arrow" />}
        </button>
      ) : (
        <span>{title}</span>
      )}
    </th>
  );
}

export function Table<T>({ label, columns, rows, keyOf, groupOf }: TableProps<T>) {
  const groups = rows.map((row) => groupOf?.(row));
  return (
    <table class="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <Heading key={column.title} column={column} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <Fragment key={keyOf(row)}>
            {groups[index] !== groups[index - 1] && (
              <tr class="table-group">
                <th colSpan={columns.length}>{groups[index]}</th>
              </tr>
            )}
            <tr>
              {columns.map(({ title, layout, cell }) => (
                <td key={title} class={layout} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}

export function Pager({ page }: { page: Page<unknown> }) {
  if (page.pages === 1) return null;
  const first = (page.number - 1) * PAGE_SIZE;
  const turn = (by: number) => setParams({ page: String(page.number + by) });
  return (
    <div class="row small">
      <span class="muted" role="status">
        {number(first + 1)}–{number(first + page.rows.length)} of {number(page.total)}
      </span>
      <Button
        icon="back"
        label="Previous page"
        off={page.number === 1 && "This is the first page"}
        onClick={() => turn(-1)}
      />
      <Button
        icon="chevron"
        label="Next page"
        off={page.number === page.pages && "This is the last page"}
        onClick={() => turn(1)}
      />
    </div>
  );
}
