import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Loading } from "../api.js";
import { count } from "../format.js";
import type { List } from "../shapes.js";
import { Empty, Loaded } from "./frames.js";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `figure` aligns right, `minor` gives way on a phone, `fill` takes the spare width, `untitled` shows no title. */
  class?: string;
}

interface Props<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  keyOf: (row: Row) => string;
  /** What to say, and what to do, when there are no rows. */
  empty: ComponentChildren;
  /** How many rows to draw before asking. */
  first?: number;
  class?: string;
}

const MORE = 200;

export function Table<Row>({ rows, columns, keyOf, empty, first = 8, class: kind }: Props<Row>) {
  const [shown, setShown] = useState(first);
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <div class="table">
      <table class={kind}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={column.class}>
                <span>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column) => (
                <td class={column.class}>{column.cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button class="more" onClick={() => setShown(shown + MORE)}>
          Show {count(Math.min(MORE, rows.length - shown))} more
          {rows.length - shown > MORE && ` of ${count(rows.length - shown)}`}
        </button>
      )}
    </div>
  );
}

/** A route's list, once it has answered. */
export const LoadedTable = <Row,>({ from, ...props }: Omit<Props<Row>, "rows"> & { from: Loading<List<Row>> }) => (
  <Loaded from={from}>{({ data }) => <Table rows={data} {...props} />}</Loaded>
);
