import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { LARGE_USD } from "../../src/model/transfer.js";
import { type Loading, type Query, shaped, useApi, withQuery } from "../api.js";
import { count, roughAmount, roughDollars } from "../format.js";
import { linkTo } from "../place.js";
import type { Journey, List, Transfer } from "../shapes.js";
import { Badge, Card } from "./frames.js";
import { Ago, BridgeLink, RouteLinks, TokenSymbol } from "./names.js";
import { LoadedTable } from "./table.js";

const FEED_PAUSE_MS = 1000;

function routeOf({ direction, chain, farChain }: Transfer) {
  return direction === "deposit" ? { source: chain, destination: farChain } : { source: farChain, destination: chain };
}

interface ListProps {
  from: Loading<List<Transfer>>;
  empty: ComponentChildren;
  first?: number;
}

export const Transfers = ({ from, empty, first = 6 }: ListProps) => (
  <LoadedTable
    class="arriving"
    from={from}
    first={first}
    keyOf={({ id }) => id}
    empty={empty}
    columns={[
      {
        title: "Transfer",
        cell: (transfer) => (
          <>
            <a class="lead" href={linkTo(["tx", transfer.txHash])}>
              {!transfer.isUsdOnly && roughAmount(transfer)}{" "}
              <TokenSymbol symbol={transfer.symbol} address={transfer.token} />
            </a>
            <small>
              {transfer.direction === "deposit" ? "Deposited" : "Paid out"} <Ago time={transfer.time} />
              {transfer.isHourlySum && ", an hour's total"}
            </small>
          </>
        ),
      },
      {
        title: "Route",
        class: "fill",
        cell: (transfer) => (
          <>
            <RouteLinks {...routeOf(transfer)} />
            <small>
              <BridgeLink name={transfer.bridge} />
            </small>
          </>
        ),
      },
      {
        title: "Value",
        class: "figure",
        cell: ({ usd }) => (usd === null ? "No price" : <b>{roughDollars(usd)}</b>),
      },
    ]}
  />
);

/** Calls `onNews`, at most once a second, when the feed has a transfer for this filter. Says whether it is connected. */
function useFeed(filter: Query, onNews: () => void): boolean {
  const events = ["created", "reorged", "corrected", "withheld", "released"].map((what) => `transfer.${what}`);
  const path = withQuery("v1/feed", { ...filter, events: events.join() });
  const [isLive, setLive] = useState(false);
  useEffect(() => {
    let feed: EventSource | undefined;
    let timer: number | undefined;
    const tell = () => {
      timer = undefined;
      onNews();
    };
    // A browser has six connections to a site, so tabs in the background must not hold one each.
    const connect = () => {
      feed?.close();
      if (document.hidden) return;
      feed = new EventSource(path);
      feed.onopen = () => setLive(true);
      feed.onerror = () => setLive(false);
      for (const event of events) feed.addEventListener(event, () => (timer ??= setTimeout(tell, FEED_PAUSE_MS)));
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      feed?.close();
      clearTimeout(timer);
    };
  }, [path]);
  return isLive;
}

export function LargeTransfers({ scope: { bridge, chain } }: { scope: Query }) {
  const filter = { bridge, chain, minUsd: LARGE_USD };
  const transfers = useApi<List<Transfer>>(withQuery("v1/transfers", { ...filter, limit: 30 }));
  const isLive = useFeed(filter, transfers.reload);
  return (
    <Card
      title="Large transfers"
      note={`$${count(LARGE_USD)} or more, as they arrive`}
      aside={isLive && <Badge state="live" />}
    >
      <Transfers from={transfers} empty="None yet. They appear here as they are read." />
    </Card>
  );
}

export function Overdue({ scope: { bridge, chain, from } }: { scope: Query }) {
  const overdue = useApi<List<Journey>>(withQuery("v1/overdue", { bridge, source: chain, from }), { everySeconds: 30 });
  return (
    <Card title="Overdue" note="The newest deposits with no payout, though the far chain was read for the next hour">
      <Transfers
        from={shaped(overdue, ({ data }) => ({ data: data.flatMap(({ deposit }) => deposit ?? []) }))}
        empty="No deposit in this range is known to be overdue."
      />
    </Card>
  );
}
