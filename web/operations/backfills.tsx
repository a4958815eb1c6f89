import { useState } from "preact/hooks";
import { counted } from "../../src/model/text.js";
import { adminToken, change, useApi, withQuery } from "../api.js";
import { count, utc } from "../format.js";
import { Badge, Bar, Card } from "../parts/frames.js";
import { Ago, BridgeLink, ChainLink, TemporalLink } from "../parts/names.js";
import { type Column, LoadedTable } from "../parts/table.js";
import type { Backfill, List } from "../shapes.js";
import { Action, BY, Field, Form, type Values } from "./actions.js";
import { RangeFields, withRange } from "./range-fields.js";

const MOST_NAMED = 2;

function Start() {
  const [started, setStarted] = useState<number>();
  async function start({ maxCalls, ...values }: Values) {
    setStarted(undefined);
    const body = { ...withRange(values), ...BY, maxCalls: maxCalls?.replaceAll(",", "") };
    setStarted((await change<List<unknown>>("POST", "v1/backfills", body)).data.length);
  }
  return (
    <Card title="Start a backfill" note="It reads only what is missing, unless you ask it to read again.">
      <Form verb="Start" act={start}>
        <RangeFields withoutEnd="now" />
        <Field label="Most calls">
          <input name="maxCalls" inputMode="numeric" placeholder="No limit" />
        </Field>
        <label class="check">
          <input type="checkbox" name="reindex" value="true" /> Read again
        </label>
      </Form>
      {started !== undefined && (
        <p class="notice" role="status">
          Started {counted(started, "backfill")}.
        </p>
      )}
    </Card>
  );
}

function Progress({ progress, state, calls }: Backfill) {
  if (state === "queued")
    return (
      <span class="quiet">
        No worker answers for it. Is <code>bridgeflow worker</code> running?
      </span>
    );
  if (!progress) return <small>{counted(calls, "call")}</small>;
  const { share, added, error } = progress;
  return (
    <>
      <Bar share={share} />
      <small>
        {Math.floor(100 * share)}% read · {counted(added, "transfer")} added · {counted(calls, "call")}
      </small>
      {error && <small class="out">{error}</small>}
    </>
  );
}

const spellEnd = (end: string) => (/^\d+$/.test(end) ? `block ${count(end)}` : utc(end));

const COLUMNS: Column<Backfill>[] = [
  {
    title: "Stream",
    cell: ({ number, bridges, chain, startedAt }) => (
      <>
        <b title={bridges.join(", ")}>
          {bridges.length > MOST_NAMED
            ? counted(bridges.length, "bridge")
            : bridges.map((name, i) => [i > 0 && ", ", <BridgeLink name={name} />])}
        </b>
        <small>
          <ChainLink name={chain} />, #{number}, started <Ago time={startedAt} />
        </small>
      </>
    ),
  },
  {
    title: "State",
    cell: ({ state }) => <Badge state={state} />,
  },
  {
    title: "Range",
    class: "span",
    cell: ({ from, to, reindex }) => (
      <>
        {reindex ? "Reindex from" : "From"} {spellEnd(from)}
        <small>to {spellEnd(to)}</small>
      </>
    ),
  },
  { title: "Progress", class: "fill span prose", cell: (backfill) => <Progress {...backfill} /> },
];

const ACTIONS: Column<Backfill> = {
  title: "Actions",
  class: "untitled span",
  cell: ({ id }) => (
    <div class="actions">
      <Action subject={id} act={() => change("DELETE", withQuery("v1/backfills", { id, ...BY }))}>
        Cancel
      </Action>
      <TemporalLink id={id} />
    </div>
  ),
};

function Ended({ token }: { token: string }) {
  const ended = useApi<List<Backfill>>("v1/backfills?ended=true", { token, everySeconds: 4 });
  return (
    <Card title="Ended backfills">
      <LoadedTable
        class="stacking"
        from={ended}
        columns={COLUMNS}
        keyOf={({ number }) => String(number)}
        empty="None has ended yet."
      />
    </Card>
  );
}

export function Backfills() {
  const token = adminToken.use();
  const running = useApi<List<Backfill> & { hasMore: boolean }>("v1/backfills/progress", { everySeconds: 2 });
  return (
    <>
      {token && <Start />}
      <Card
        title="Running backfills"
        note={running.value?.hasMore && "These are the newest. The command line lists all."}
      >
        <LoadedTable
          class="stacking"
          from={running}
          columns={[...COLUMNS, ACTIONS]}
          keyOf={({ id }) => id}
          first={Infinity}
          empty={
            <>
              None is running. Start one here with the admin token, or with <code>bridgeflow backfill</code>.
            </>
          }
        />
      </Card>
      {token && <Ended token={token} />}
    </>
  );
}
