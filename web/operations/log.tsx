import { useApi, withQuery } from "../api.js";
import { utc } from "../format.js";
import { Card, inWords, Tabs } from "../parts/frames.js";
import { Ago, BridgeOptions, ChainLink, StreamCell } from "../parts/names.js";
import { type Column, LoadedTable } from "../parts/table.js";
import { linkWith, place, replace } from "../place.js";
import type { List, LogEntry } from "../shapes.js";
import { Locked } from "./actions.js";

const KINDS = [
  ["All", undefined],
  ["Actions", "action"],
  ["Errors", "error"],
] as const;

const COLUMNS: Column<LogEntry>[] = [
  {
    title: "What",
    cell: ({ kind, what, by }) => (
      <>
        <b class={kind === "error" ? "out" : undefined}>{inWords(what)}</b>
        <small>{by}</small>
      </>
    ),
  },
  {
    title: "On",
    cell: ({ bridge, chain }) => (bridge ? <StreamCell bridge={bridge} chain={chain} /> : <ChainLink name={chain} />),
  },
  {
    title: "Why",
    class: "fill span prose",
    cell: ({ reason, detail }) => (
      <>
        {reason}
        <small>{detail}</small>
      </>
    ),
  },
  {
    title: "When",
    class: "figure span",
    cell: ({ time }) => (
      <>
        <Ago time={time} />
        <small>{utc(time)}</small>
      </>
    ),
  },
];

function Entries({ token }: { token: string }) {
  const { kind, bridge = "", chain } = place.use().query;
  const log = useApi<List<LogEntry>>(withQuery("v1/log", { kind, bridge, chain, limit: 500 }), {
    token,
    everySeconds: 5,
  });
  const filters = (
    <div class="actions">
      <Tabs
        label="Kind"
        tabs={KINDS.map(([text, name]) => ({ text, href: linkWith({ kind: name }), isCurrent: name === kind }))}
      />
      <select
        aria-label="Bridge"
        value={bridge}
        onChange={({ currentTarget }) => replace(linkWith({ bridge: currentTarget.value, chain: undefined }))}
      >
        <option value="">All bridges</option>
        <BridgeOptions />
      </select>
    </div>
  );
  return (
    <Card title="Log" note="What operators did, and each stream's latest errors. The newest 500." aside={filters}>
      <LoadedTable
        class="stacking"
        from={log}
        columns={COLUMNS}
        keyOf={(entry) => JSON.stringify(entry)}
        first={50}
        empty="Nothing yet."
      />
    </Card>
  );
}

export const Log = () => <Locked title="Log">{(token) => <Entries token={token} />}</Locked>;
