import { groupBy } from "../../src/model/collections.js";
import { count, roughDollars, signedDollars } from "../format.js";
import type { BothWays, StreamKey, Volume } from "../shapes.js";
import { COLORS, type Series } from "./chart.js";
import { Bar } from "./frames.js";
import { BridgeLink, ChainLink } from "./names.js";
import { Table } from "./table.js";

export type Facet = keyof StreamKey;

const NO_TRANSFERS = "No transfers in this range.";

export function totalOf(rows: readonly BothWays[]) {
  const sum = (of: (row: BothWays) => number | string) => rows.reduce((total, row) => total + Number(of(row)), 0);
  const [deposited, withdrawn] = [sum((row) => row.deposits.usd), sum((row) => row.withdrawals.usd)];
  return {
    deposited,
    withdrawn,
    /** As bridges-server has it: a transfer that is read at both ends would count twice in a plain sum. */
    volume: (deposited + withdrawn) / 2,
    deposits: sum((row) => row.deposits.transfers),
    withdrawals: sum((row) => row.withdrawals.transfers),
    unpriced: sum((row) => row.deposits.unpriced + row.withdrawals.unpriced),
  };
}

/** By volume, largest first. */
export const ranked = (rows: readonly Volume[], facet: Facet) =>
  [...groupBy(rows, (row) => row[facet] ?? "")]
    .map(([name, rows]) => ({ name, rows, ...totalOf(rows) }))
    .sort((a, b) => b.volume - a.volume);

type Ranked = ReturnType<typeof ranked>;

/** The leaders one by one, and the rest as one. */
export function seriesOf(ranking: Ranked, times: number[], nameOf: (key: string) => string): Series[] {
  const leaders = ranking.slice(0, ranking.length > COLORS.length ? COLORS.length - 1 : undefined);
  const others = ranking.slice(leaders.length).flatMap(({ rows }) => rows);
  const layers = leaders.map(({ name, rows }) => ({ name: nameOf(name), rows }));
  return layers.concat(others.length > 0 ? [{ name: "Others", rows: others }] : []).map(({ name, rows }) => {
    const byTime = groupBy(rows, ({ time }) => Date.parse(time) / 1000);
    return { name, values: times.map((time) => totalOf(byTime.get(time) ?? []).volume) };
  });
}

const nameColumn = (facet: Facet) => ({
  title: facet === "bridge" ? "Bridge" : "Chain",
  class: "name",
  cell: ({ name }: { name: string }) => (facet === "bridge" ? <BridgeLink name={name} /> : <ChainLink name={name} />),
});

export const Ranking = ({ ranking, facet }: { ranking: Ranked; facet: Facet }) => (
  <Table
    rows={ranking}
    keyOf={({ name }) => name}
    empty={NO_TRANSFERS}
    columns={[
      nameColumn(facet),
      {
        title: "Share",
        class: "fill untitled",
        cell: (row) => (
          <Bar share={row.volume / (ranking[0]?.volume ?? 1)} color={COLORS[ranking.indexOf(row)] ?? COLORS.at(-1)} />
        ),
      },
      { title: "Transfers", class: "figure minor", cell: (row) => count(row.deposits + row.withdrawals) },
      { title: "Volume", class: "figure", cell: (row) => <b>{roughDollars(row.volume)}</b> },
    ]}
  />
);

export function NetFlows({ ranking, facet }: { ranking: Ranked; facet: Facet }) {
  const rows = ranking
    .map((row) => ({ ...row, net: row.withdrawn - row.deposited }))
    .sort((a, b) => Math.abs(b.net) - Math.abs(a.net));
  const widest = Math.abs(rows[0]?.net ?? 0) || 1;
  const tone = (net: number) => (net < 0 ? "out" : "in");
  return (
    <Table
      rows={rows}
      keyOf={({ name }) => name}
      empty={NO_TRANSFERS}
      columns={[
        nameColumn(facet),
        {
          title: "Balance",
          class: "fill untitled",
          cell: ({ net }) => (
            <div class={`balance ${tone(net)}`}>
              <div style={{ width: `${(50 * Math.abs(net)) / widest}%` }} />
            </div>
          ),
        },
        { title: "In", class: "figure minor", cell: (row) => roughDollars(row.withdrawn) },
        { title: "Out", class: "figure minor", cell: (row) => roughDollars(row.deposited) },
        { title: "Net", class: "figure", cell: ({ net }) => <b class={tone(net)}>{signedDollars(net)}</b> },
      ]}
    />
  );
}
