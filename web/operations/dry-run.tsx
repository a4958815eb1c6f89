import { useState } from "preact/hooks";
import { type Difference, type DryRun, kindOf, spellDifference, type Sums } from "../../src/model/dry-run.js";
import { spellPosition, spellPositions, spellStream } from "../../src/model/stream.js";
import { counted } from "../../src/model/text.js";
import { change } from "../api.js";
import { count, dollars, shortened } from "../format.js";
import { Badge, Card } from "../parts/frames.js";
import { type Column, Table } from "../parts/table.js";
import { linkTo } from "../place.js";
import { Action, BY, Form, type Values } from "./actions.js";
import { RangeFields, withRange } from "./range-fields.js";

const TOTALS: Column<Sums & { title: string }>[] = [
  { title: "Totals", class: "fill", cell: ({ title }) => <b>{title}</b> },
  { title: "Transfers", class: "figure", cell: ({ transfers }) => count(transfers) },
  { title: "Unpriced", class: "figure minor", cell: ({ unpriced }) => count(unpriced) },
  { title: "Quarantined", class: "figure minor", cell: ({ quarantined }) => count(quarantined) },
  { title: "Deposits", class: "figure", cell: ({ depositUsd }) => dollars(depositUsd) },
  { title: "Withdrawals", class: "figure", cell: ({ withdrawalUsd }) => dollars(withdrawalUsd) },
];

const exampleColumns = ({ unit }: DryRun): Column<Difference>[] => [
  { title: "Example", cell: (each) => <Badge state={kindOf(each)} /> },
  {
    title: "Transaction",
    cell: ({ txHash, position }) => (
      <>
        <span class="hash" title={txHash}>
          {shortened(txHash)}
        </span>
        <small>{spellPosition(position, unit)}</small>
      </>
    ),
  },
  { title: "Difference", class: "fill span prose", cell: spellDifference },
];

/** Reindexes just what was read. */
function Apply({ run: { bridge, chain, unit }, range }: { run: DryRun; range: { from: number; to: number } }) {
  const bounds =
    unit === "block" ? { fromBlock: range.from, toBlock: range.to } : { from: range.from, to: range.to + 1 };
  async function apply() {
    await change("POST", "v1/backfills", { bridge, chain, ...bounds, ...BY, reindex: true });
    location.assign(linkTo(["operations", "backfills"]));
  }
  return (
    <Action
      question="Workers use the adapter that they started with. Have they been restarted since it was changed?"
      act={apply}
    >
      Reindex this range
    </Action>
  );
}

function Report({ run }: { run: DryRun }) {
  const { range, unit, added, removed, changed, unchanged, unseen, examples, error } = run;
  const counts = Object.entries({ added, removed, changed, unchanged }).map(([what, n]) => `${count(n)} ${what}`);
  const note = (
    <span role="status">
      {spellStream(run)}, {range ? `${spellPositions(range, unit)}: ${counts.join(", ")}.` : "nothing was read."}
      {unseen > 0 && ` ${counted(unseen, "stored transfer")} did not show this time, and would stay.`}
      {error && <span class="out"> It stopped early: {error}</span>}
    </span>
  );
  const totals = [
    { title: "Before", ...run.before },
    { title: "After", ...run.after },
  ];
  return (
    <Card title="What a reindex would change" note={note} aside={range && <Apply run={run} range={range} />}>
      <Table rows={totals} columns={TOTALS} keyOf={({ title }) => title} empty="" />
      <Table
        class="stacking"
        rows={examples}
        columns={exampleColumns(run)}
        keyOf={(each) => String(examples.indexOf(each))}
        first={Infinity}
        empty="No transfer would change."
      />
    </Card>
  );
}

export function DryRunCard() {
  const [run, setRun] = useState<DryRun>();
  async function start(values: Values) {
    setRun(undefined);
    setRun(await change<DryRun>("POST", "v1/dry-runs", withRange(values)));
  }
  return (
    <>
      <Card
        title="Try a reindex"
        note="Reads up to 7 days with the adapter as it is on the server's disk now, and stores nothing."
      >
        <Form verb="Dry run" act={start}>
          <RangeFields withoutEnd="now" isOneChain />
        </Form>
      </Card>
      {run && <Report run={run} />}
    </>
  );
}
