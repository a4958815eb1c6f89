import { spellStream } from "../../src/model/stream.js";
import { counted } from "../../src/model/text.js";
import { change, useApi, withQuery } from "../api.js";
import { count, dollars, utc } from "../format.js";
import { Card } from "../parts/frames.js";
import { Ago, StreamCell } from "../parts/names.js";
import { type Column, LoadedTable } from "../parts/table.js";
import type { Extent, List, Withholding } from "../shapes.js";
import { Action, BY, Field, Form, Locked } from "./actions.js";
import { DryRunCard } from "./dry-run.js";
import { RangeFields, withRange } from "./range-fields.js";

function Ends({ from, to, fromBlock, toBlock }: Extent) {
  const spell = (time: string | null, block: number | null) =>
    time ? utc(time) : block !== null && `block ${count(block)}`;
  const end = spell(to, toBlock);
  return (
    <>
      From {spell(from, fromBlock)}
      <small>{end ? `to ${end}` : "and all that is still to come"}</small>
    </>
  );
}

async function release({ id, transfers, usd }: Withholding) {
  const reason = prompt(`Put ${counted(transfers, "transfer")} worth ${dollars(usd)} back? Say why, for the log.`);
  if (reason !== null) await change("DELETE", withQuery(`v1/withholdings/${id}`, { ...BY, reason }));
}

const COLUMNS: Column<Withholding>[] = [
  { title: "Stream", cell: ({ bridge, chain }) => <StreamCell bridge={bridge} chain={chain} /> },
  { title: "Range", class: "span", cell: (each) => <Ends {...each} /> },
  {
    title: "Holds back",
    class: "figure",
    cell: ({ usd, transfers }) => (
      <>
        <b>{dollars(usd)}</b>
        <small>{counted(transfers, "transfer")}</small>
      </>
    ),
  },
  {
    title: "Why",
    class: "fill span prose",
    cell: ({ id, reason, by, time }) => (
      <>
        {reason}
        <small>
          #{id}, by {by}, <Ago time={time} />
        </small>
      </>
    ),
  },
  {
    title: "Actions",
    class: "untitled span",
    cell: (each) => (
      <Action subject={`#${each.id} of ${spellStream(each)}`} act={() => release(each)}>
        Release
      </Action>
    ),
  },
];

function Withheld({ token }: { token: string }) {
  const withheld = useApi<List<Withholding>>("v1/withholdings", { token, everySeconds: 5 });
  return (
    <Card
      title="Withheld"
      note="In no total, list or feed until it is released. What arrives in these ranges is withheld too."
    >
      <LoadedTable
        class="stacking"
        from={withheld}
        columns={COLUMNS}
        keyOf={({ id }) => String(id)}
        first={25}
        empty="Nothing is withheld."
      />
    </Card>
  );
}

export const Repairs = () => (
  <Locked title="Repairs">
    {(token) => (
      <>
        <Card
          title="Withhold a range"
          note="It leaves every total and feed at once, and subscribers are told. Nothing is deleted."
        >
          <Form verb="Withhold" act={(values) => change("POST", "v1/withholdings", { ...withRange(values), ...BY })}>
            <RangeFields withoutEnd="no end" />
            <Field label="Reason">
              <input name="reason" maxLength={500} />
            </Field>
          </Form>
        </Card>
        <Withheld token={token} />
        <DryRunCard />
      </>
    )}
  </Locked>
);
