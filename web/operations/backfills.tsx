import { useState } from "preact/hooks";
import { counted } from "../../src/model/text.js";
import { adminToken, change, useApi, withQuery } from "../api.js";
import { Badge, Bar, Card, Loaded } from "../parts/frames.js";
import { Ago, BridgeLink, ChainLink, TemporalLink, useInstallation } from "../parts/names.js";
import { type Column, Table } from "../parts/table.js";
import { linkWith, place, replace } from "../place.js";
import type { Backfill, List } from "../shapes.js";
import { Action, BY, Field, Form, type Values } from "./actions.js";

function Start() {
  const { bridges, chainName } = useInstallation();
  const { bridge = "", chain = "" } = place.use().query;
  const [started, setStarted] = useState<number>();
  async function start({ unit, from, to, maxCalls, ...order }: Values) {
    setStarted(undefined);
    const bounds =
      unit === "time" ? { from, to } : { fromBlock: from?.replaceAll(",", ""), toBlock: to?.replaceAll(",", "") };
    const body = { ...order, ...bounds, ...BY, maxCalls: maxCalls?.replaceAll(",", "") };
    setStarted((await change<List<unknown>>("POST", "v1/backfills", body)).data.length);
  }
  return (
    <Card title="Start a backfill" note="It reads only what is missing, unless you ask it to read again.">
      <Form verb="Start" act={start}>
        <Field label="Bridge">
          <select
            name="bridge"
            required
            value={bridge}
            onChange={({ currentTarget }) => replace(linkWith({ bridge: currentTarget.value, chain: undefined }))}
          >
            <option value="">Choose…</option>
            {bridges
              .toSorted((a, b) => a.displayName.localeCompare(b.displayName))
              .map(({ name, displayName }) => (
                <option value={name}>{displayName}</option>
              ))}
          </select>
        </Field>
        <Field label="Chain">
          <select
            name="chain"
            value={chain}
            onChange={({ currentTarget }) => replace(linkWith({ chain: currentTarget.value }))}
          >
            <option value="">All of its chains</option>
            {bridges
              .find(({ name }) => name === bridge)
              ?.chains.map((key) => (
                <option value={key}>{chainName(key)}</option>
              ))}
          </select>
        </Field>
        <Field label="By">
          <select name="unit">
            <option value="time">Time</option>
            <option value="block">Block</option>
          </select>
        </Field>
        <Field label="From">
          <input name="from" required placeholder="7d, 2026-01-31 or a block" />
        </Field>
        <Field label="To">
          <input name="to" placeholder="now" />
        </Field>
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
  if (state === "terminated") return <small>{counted(calls, "call")}</small>;
  if (!progress)
    return (
      <span class="quiet">
        No worker answers for it. Is <code>bridgeflow worker</code> running?
      </span>
    );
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

const COLUMNS: Column<Backfill>[] = [
  {
    title: "Stream",
    cell: ({ bridge, bridges, chain, startedAt }) => (
      <>
        <b title={bridges.join(", ")}>
          {bridges.length > 1 ? counted(bridges.length, "bridge") : <BridgeLink name={bridge} />}
        </b>
        <small>
          <ChainLink name={chain} />, started <Ago time={startedAt} />
        </small>
      </>
    ),
  },
  {
    title: "State",
    cell: ({ state }) => <Badge state={state} />,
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
      <Loaded from={ended}>
        {({ data }) => (
          <Table
            class="stacking"
            rows={data}
            columns={COLUMNS}
            keyOf={({ number }) => String(number)}
            empty="None has ended yet."
          />
        )}
      </Loaded>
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
        <Loaded from={running}>
          {({ data }) => (
            <Table
              class="stacking"
              rows={data}
              columns={[...COLUMNS, ACTIONS]}
              keyOf={({ id }) => id}
              first={Infinity}
              empty={
                <>
                  None is running. Start one here with the admin token, or with <code>bridgeflow backfill</code>.
                </>
              }
            />
          )}
        </Loaded>
      </Card>
      {token && <Ended token={token} />}
    </>
  );
}
