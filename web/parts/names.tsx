// Names and links. Everything from outside is a text node, and goes into a link only encoded.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { duration, secondsSince, shortened, utc } from "../format.js";
import { linkTo, place } from "../place.js";
import type { Installation } from "../shapes.js";

export const InstallationContext = createContext<Installation>({
  bridges: [],
  chains: [],
  hasAdminToken: false,
  workflowsUrl: null,
});

export function useInstallation() {
  const installation = useContext(InstallationContext);
  return {
    ...installation,
    bridgeName: (key: string) => installation.bridges.find(({ name }) => name === key)?.displayName ?? key,
    chainName: (key: string) => installation.chains.find((chain) => chain.key === key)?.name ?? key,
  };
}

const sameRange = () => ({ range: place.value.query.range });

export const BridgeLink = ({ name }: { name: string }) => (
  <a href={linkTo(["bridge", name], sameRange())}>{useInstallation().bridgeName(name)}</a>
);

export function ChainLink({ name }: { name: string | null }) {
  const { chainName } = useInstallation();
  return name ? (
    <a href={linkTo(["chain", name], sameRange())}>{chainName(name)}</a>
  ) : (
    <span class="quiet">Unknown</span>
  );
}

export const RouteLinks = ({ source, destination }: { source: string | null; destination: string | null }) => (
  <span>
    <ChainLink name={source} />{" "}
    <span class="quiet" role="img" aria-label="to">
      →
    </span>{" "}
    <ChainLink name={destination} />
  </span>
);

/** Isolated, so that a symbol with right-to-left marks cannot reorder the figures beside it. */
export const TokenSymbol = ({ symbol, address }: { symbol: string | null; address: string }) => (
  <bdi class="symbol" title={address}>
    {symbol ?? shortened(address)}
  </bdi>
);

export const Ago = ({ time }: { time: string }) => (
  <time dateTime={time} title={utc(time)}>
    {duration(secondsSince(time), 1)} ago
  </time>
);

/** To one workflow, or to all. Nothing unless the installation knows where the Temporal UI is. */
export function TemporalLink({ id, children = "Temporal" }: { id?: string; children?: string }) {
  const { workflowsUrl } = useInstallation();
  if (!workflowsUrl) return null;
  return (
    <a
      class="outward"
      href={id ? `${workflowsUrl}/${encodeURIComponent(id)}` : workflowsUrl}
      target="_blank"
      rel="noreferrer"
    >
      {children}
    </a>
  );
}

export const StreamCell = ({ bridge, chain }: { bridge: string; chain: string }) => (
  <>
    <b>
      <BridgeLink name={bridge} />
    </b>
    <small>
      <ChainLink name={chain} />
    </small>
  </>
);

export const BridgeOptions = () => (
  <>
    {useInstallation()
      .bridges.toSorted((a, b) => a.displayName.localeCompare(b.displayName))
      .map(({ name, displayName }) => (
        <option value={name}>{displayName}</option>
      ))}
  </>
);
