import { groupBy, unique } from "../../src/model/collections.js";
import { type Query, useApi, withQuery } from "../api.js";
import { count, duration, roughDollars } from "../format.js";
import type { DeliveryTime, Flow, List } from "../shapes.js";
import { Bar, Card, Loaded } from "./frames.js";
import { BridgeLink, RouteLinks, TokenSymbol } from "./names.js";
import { Table } from "./table.js";

const SELDOM = { everySeconds: 30 };
const ROWS = 6;

export function RouteFlows({ scope }: { scope: Query }) {
  const flows = useApi<List<Flow>>(withQuery("v1/flows", scope), SELDOM);
  return (
    <Card title="Route flows" note="By source, destination and token">
      <Loaded from={flows}>
        {({ data }) => (
          <Table
            rows={data}
            first={ROWS}
            keyOf={({ source, destination, token }) => [source, destination, token?.chain, token?.address].join()}
            empty="No transfer in this range names the chain at its other end."
            columns={[
              { title: "Route", cell: (flow) => <RouteLinks {...flow} /> },
              { title: "Token", cell: ({ token }) => token && <TokenSymbol {...token} /> },
              {
                title: "Share",
                class: "fill untitled minor",
                cell: ({ usd }) => <Bar share={Number(usd) / Number(data[0]?.usd)} />,
              },
              { title: "Transfers", class: "figure minor", cell: ({ transfers }) => count(transfers) },
              {
                title: "Value",
                class: "figure",
                cell: (flow) => (flow.unpriced === flow.transfers ? "No price" : <b>{roughDollars(flow.usd)}</b>),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

/** Each bridge's busiest route, then each one's second, so that the first rows compare bridges. */
function interleaved(times: DeliveryTime[]): DeliveryTime[] {
  const bridges = [...groupBy(times, ({ bridge }) => bridge).values()];
  return unique(times.flatMap((_, rank) => bridges.flatMap((routes) => routes[rank] ?? [])));
}

export function DeliveryTimes({ scope }: { scope: Query }) {
  const times = useApi<List<DeliveryTime>>(withQuery("v1/delivery-times", scope), SELDOM);
  return (
    <Card title="Delivery times" note="From deposit to payout, on the busiest routes">
      <Loaded from={times}>
        {({ data }) => (
          <Table
            rows={interleaved(data)}
            first={ROWS}
            keyOf={({ bridge, source, destination }) => [bridge, source, destination].join()}
            empty="No transfer in this range is joined. That takes a message key, and following the bridge at both ends."
            columns={[
              { title: "Bridge", cell: ({ bridge }) => <BridgeLink name={bridge} /> },
              { title: "Route", class: "fill", cell: (row) => <RouteLinks {...row} /> },
              { title: "Median", class: "figure", cell: (row) => <b>{duration(row.medianSeconds)}</b> },
              { title: "95th pct.", class: "figure quiet", cell: (row) => duration(row.p95Seconds) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
