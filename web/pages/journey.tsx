import { useApi } from "../api.js";
import { count, dollars, duration, exactAmount, secondsSince, utc } from "../format.js";
import { Badge, Empty, Loaded, Page } from "../parts/frames.js";
import { Ago, BridgeLink, ChainLink, RouteLinks, TokenSymbol, useInstallation } from "../parts/names.js";
import { linkTo } from "../place.js";
import type { Journey, List, Transfer } from "../shapes.js";

const Address = ({ address }: { address: string | null }) =>
  address ? (
    <a class="hash" href={linkTo(["search"], { q: address })}>
      {address}
    </a>
  ) : (
    <span class="quiet">Not stated</span>
  );

const Leg = ({ leg }: { leg: Transfer }) => (
  <div class="leg">
    <h3>
      <span>
        {leg.direction === "deposit" ? "Deposited" : "Paid out"} on <ChainLink name={leg.chain} />
      </span>
      <Badge state={leg.status} />
    </h3>
    <p class="amount">
      {!leg.isUsdOnly && exactAmount(leg)} <TokenSymbol symbol={leg.symbol} address={leg.token} />
      <small>{leg.usd === null ? "No price" : dollars(leg.usd)}</small>
    </p>
    <dl>
      <dt>Time</dt>
      <dd>
        {utc(leg.time)}{" "}
        <span class="quiet">
          · <Ago time={leg.time} />
        </span>
      </dd>
      <dt>Block</dt>
      <dd>{leg.block === null ? <span class="quiet">Not stated</span> : count(leg.block)}</dd>
      <dt>Hash</dt>
      <dd>
        <a class="hash" href={linkTo(["tx", leg.txHash])}>
          {leg.txHash}
        </a>
      </dd>
      <dt>From</dt>
      <dd>
        <Address address={leg.from} />
      </dd>
      <dt>To</dt>
      <dd>
        <Address address={leg.to} />
      </dd>
      <dt>Token</dt>
      <dd class="hash">{leg.token}</dd>
    </dl>
  </div>
);

/** Why one of the legs is not shown. */
function MissingLeg({ journey: { state, bridge, source, destination, deposit, withdrawals } }: { journey: Journey }) {
  const { chainName } = useInstallation();
  const chain = deposit ? destination : source;
  const there = chain ? chainName(chain) : "the other chain";
  const [title, reason] = (() => {
    if (state === "reorged")
      return [
        "Taken back",
        "A reorg replaced this block, so this leg is in no total. If the transaction was mined again, it is shown above.",
      ];
    const leg = deposit ?? withdrawals[0];
    if (leg?.isImported)
      return ["Cannot be followed", "It was imported from bridges-server. A backfill of its range reads it anew."];
    if (!leg?.messageKey)
      return ["Cannot be followed", "The bridge's events give this transfer no key that both ends share."];
    if (!deposit)
      return [
        "Deposit not found",
        `It may lie in a part of ${there} that has not been read, or was reorged or withheld.`,
      ];
    if (state === "in-transit") return ["On its way", `No payout on ${there} yet. This page updates by itself.`];
    if (state === "overdue")
      return [
        "No payout",
        `${there} was read for the hour after the deposit, and had none. It may need claiming, or have been refunded.`,
      ];
    return [
      "Not known",
      `This bridge has not been read on ${there} for all of the time since, or some of that is withheld. So it may well have been paid out.`,
    ];
  })();
  return (
    <div class="leg missing">
      <h3>{title}</h3>
      <p class="quiet">{reason}</p>
      {state !== "reorged" && <a href={linkTo(["operations"], { q: bridge })}>See what has been read</a>}
    </div>
  );
}

function JourneyCard({ journey }: { journey: Journey }) {
  const { state, bridge, deposit, withdrawals, seconds } = journey;
  const isWaiting = deposit && (state === "in-transit" || state === "overdue");
  const elapsed = isWaiting ? secondsSince(deposit.time) : seconds;
  const messageKey = (deposit ?? withdrawals[0])?.messageKey;
  return (
    <article class={`card journey ${state}`}>
      <header>
        <div>
          <h2>
            <RouteLinks {...journey} />
          </h2>
          <p class="quiet">
            by <BridgeLink name={bridge} />
          </p>
        </div>
        <Badge state={state} />
      </header>
      <div class="legs">
        {deposit ? <Leg leg={deposit} /> : <MissingLeg journey={journey} />}
        <div class="crossing">{elapsed !== null && <b>{duration(elapsed)}</b>}</div>
        <div class="payouts">
          {withdrawals.length > 0 ? withdrawals.map((leg) => <Leg leg={leg} />) : <MissingLeg journey={journey} />}
        </div>
      </div>
      {messageKey && (
        <footer class="quiet">
          Message key <span class="hash">{messageKey}</span>
        </footer>
      )}
    </article>
  );
}

export function JourneyPage({ txHash }: { txHash: string }) {
  const journeys = useApi<List<Journey>>(`v1/journeys/${encodeURIComponent(txHash)}`, { everySeconds: 3 });
  return (
    <Page title="Journey" note={<span class="hash">{txHash}</span>}>
      {journeys.error?.cause === 404 ? (
        <div class="card">
          <Empty>
            No transfer has this hash. A new one appears here by itself. For an older one, see in{" "}
            <a href={linkTo(["operations"])}>Operations</a> whether its bridge, chain and block have been read, or are
            withheld.
          </Empty>
        </div>
      ) : (
        <Loaded from={journeys}>{({ data }) => data.map((journey) => <JourneyCard journey={journey} />)}</Loaded>
      )}
    </Page>
  );
}
