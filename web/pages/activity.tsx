// The overview, and the same view of one bridge or one chain.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { counted } from "../../src/model/text.js";
import { DAY, HOUR, isoOf, now } from "../../src/model/time.js";
import { shaped, useApi, withQuery } from "../api.js";
import { count, roughDollars } from "../format.js";
import { Streams } from "../operations/streams.js";
import { Chart } from "../parts/chart.js";
import { Card, Empty, Loaded, Page, Tabs } from "../parts/frames.js";
import { useInstallation } from "../parts/names.js";
import { DeliveryTimes, RouteFlows } from "../parts/routes.js";
import { LargeTransfers, Overdue } from "../parts/transfers.js";
import { type Facet, NetFlows, ranked, Ranking, seriesOf, totalOf } from "../parts/volumes.js";
import { linkTo, linkWith, place } from "../place.js";
import type { List, StreamKey, Volume } from "../shapes.js";

const USUAL_RANGE = { name: "30d", period: DAY, periods: 30 };
const RANGES = [
  { name: "24h", period: HOUR, periods: 24 },
  { name: "7d", period: DAY, periods: 7 },
  USUAL_RANGE,
  { name: "90d", period: DAY, periods: 90 },
];

function Figures({ rows = [], isKnown }: { rows?: Volume[]; isKnown: boolean }) {
  const total = totalOf(rows);
  const figures = [
    ["Volume", roughDollars(total.volume), "Half of deposits plus payouts"],
    ["Deposited", roughDollars(total.deposited), counted(total.deposits, "deposit")],
    ["Paid out", roughDollars(total.withdrawn), counted(total.withdrawals, "payout")],
    ["Without a price", count(total.unpriced), <a href={linkTo(["operations", "unpriced"])}>See the tokens</a>],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, figure, note]) => (
        <div class="card">
          <dt>{name}</dt>
          <dd>
            <b>{isKnown ? figure : "–"}</b>
            <small>{isKnown ? note : "\u00a0"}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}

const NothingYet = ({ bridge = "across", chain = "ethereum" }: Partial<StreamKey>) => (
  <Empty>
    No transfers are stored for this range. Read a bridge from now on with <code>bridgeflow follow {bridge}</code>, or
    its past with{" "}
    <code>
      bridgeflow backfill {bridge} --chain {chain} --from 7d
    </code>
    . <a href={linkTo(["operations"])}>Operations</a> shows what is running.
  </Empty>
);

interface Props extends Partial<StreamKey> {
  title: string;
  note: string;
  /** A stream to suggest when there is nothing to show. */
  example?: Partial<StreamKey>;
  children?: ComponentChildren;
}

function Activity({ title, note, bridge, chain, example, children }: Props) {
  const { bridgeName, chainName } = useInstallation();
  const { query } = place.use();
  const range = RANGES.find(({ name }) => name === query.range) ?? USUAL_RANGE;
  const { period, periods } = range;
  const start = now() - (now() % period) - (periods - 1) * period;
  const scope = { bridge, chain, from: isoOf(start) };

  const interval = period === DAY ? "day" : "hour";
  const useVolumes = (groupBy: Facet) =>
    useApi<List<Volume>>(withQuery("v1/volumes", { ...scope, interval, groupBy, limit: 10_000 }), { whole: true });
  const [facet, netFacet] = [bridge ? "chain" : "bridge", chain ? "bridge" : "chain"] as const;
  const [volumes, netVolumes] = [useVolumes(facet), useVolumes(netFacet)];
  const view = useMemo(
    () =>
      shaped(volumes, ({ data }) => {
        const times = Array.from({ length: periods }, (_, i) => start + i * period);
        const ranking = ranked(data, facet);
        return { times, ranking, series: seriesOf(ranking, times, bridge ? chainName : bridgeName) };
      }),
    [volumes.value, volumes.error],
  );

  const tabs = RANGES.map(({ name }) => ({
    text: name,
    href: linkWith({ range: name }),
    isCurrent: name === range.name,
  }));
  return (
    <Page title={title} note={note} aside={<Tabs label="Range" tabs={tabs} />}>
      <Figures rows={volumes.value?.data} isKnown={volumes.value !== undefined} />
      <Card title={`Volume by ${interval}`}>
        <Loaded from={view}>
          {({ times, series }) =>
            series.length > 0 ? <Chart {...{ times, period, series }} /> : <NothingYet {...example} />
          }
        </Loaded>
      </Card>
      <div class="pairs">
        <Card title={bridge ? "Chains" : "Bridges"} note="Ranked by volume">
          <Loaded from={view}>{({ ranking }) => <Ranking ranking={ranking} facet={facet} />}</Loaded>
        </Card>
        <Card title="Net flows" note="Paid out on a chain, less what was deposited there">
          <Loaded from={netVolumes}>
            {({ data }) => <NetFlows ranking={ranked(data, netFacet)} facet={netFacet} />}
          </Loaded>
        </Card>
        <RouteFlows scope={scope} />
        <DeliveryTimes scope={scope} />
        <LargeTransfers scope={scope} />
        <Overdue scope={scope} />
      </div>
      {children}
    </Page>
  );
}

export const Overview = () => <Activity title="Overview" note="All bridges on all chains. Days and hours are UTC." />;

export const NotFound = ({ what }: { what: string }) => (
  <Page title="Not found">
    <div class="card">
      <Empty>
        There is no such {what}. Try the search, or go to the <a href={linkTo([])}>overview</a>.
      </Empty>
    </div>
  </Page>
);

export function BridgePage({ name }: { name: string }) {
  const found = useInstallation().bridges.find((bridge) => bridge.name.toLowerCase() === name.toLowerCase());
  if (!found) return <NotFound what="bridge" />;
  const { name: bridge, displayName, chains } = found;
  return (
    <Activity
      title={displayName}
      note={`A bridge on ${counted(chains.length, "chain")}`}
      bridge={bridge}
      example={{ bridge, chain: chains[0] }}
    >
      <Streams scope={{ bridge }} first={10} />
    </Activity>
  );
}

export function ChainPage({ name }: { name: string }) {
  const { chains, bridges } = useInstallation();
  const found = chains.find(({ key }) => key === name.toLowerCase());
  if (!found) return <NotFound what="chain" />;
  const chain = found.key;
  const here = bridges.filter((bridge) => bridge.chains.includes(chain));
  return (
    <Activity
      title={found.name}
      note={`A chain with ${counted(here.length, "bridge")}`}
      chain={chain}
      example={here[0] && { bridge: here[0].name, chain }}
    >
      <Streams scope={{ chain }} first={10} />
    </Activity>
  );
}
