import type { ComponentChild } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Query, useApi, withQuery } from "../api.js";
import { Card, Empty, Loaded, Page } from "../parts/frames.js";
import { BridgeLink, ChainLink, TokenSymbol, useInstallation } from "../parts/names.js";
import { Transfers } from "../parts/transfers.js";
import { linkTo, replace } from "../place.js";
import type { Found, List, Transfer } from "../shapes.js";

export function SearchBox() {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || (event.target as Element).matches("input, select")) return;
      event.preventDefault();
      input.current?.select();
    });
  }, []);
  function submit(event: Event) {
    event.preventDefault();
    // An explorer's link to a transaction or an address ends in it.
    const q = input.current?.value.trim().replace(/^https?:.*\/([^/?#]+)\/?([?#].*)?$/, "$1");
    if (q) location.hash = linkTo(["search"], { q });
  }
  return (
    <form role="search" onSubmit={submit}>
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder="Search a hash, address, bridge or chain"
        autocapitalize="off"
        spellcheck={false}
      />
      <kbd aria-hidden>/</kbd>
    </form>
  );
}

const Matches = ({ title, links }: { title: string; links: ComponentChild[] }) =>
  links.length > 0 && (
    <Card title={title}>
      <ul class="matches">
        {links.map((link) => (
          <li>{link}</li>
        ))}
      </ul>
    </Card>
  );

function Newest({ filter }: { filter: Query }) {
  const transfers = useApi<List<Transfer>>(withQuery("v1/transfers", filter));
  return (
    <Card title="Newest transfers">
      <Transfers from={transfers} first={20} empty="None are stored." />
    </Card>
  );
}

function Results({ q, found: { bridges, chains, tokens, addresses, transfers } }: { q: string; found: Found }) {
  const { chainName } = useInstallation();
  const txHash = transfers[0]?.txHash;
  useEffect(() => {
    if (txHash) replace(linkTo(["tx", txHash]));
  }, [txHash]);
  const isToken = tokens.some(({ address }) => address.toLowerCase() === q.toLowerCase());
  return (
    <>
      <Matches
        title="Bridges"
        links={bridges.map(({ name }) => (
          <BridgeLink name={name} />
        ))}
      />
      <Matches
        title="Chains"
        links={chains.map(({ key }) => (
          <ChainLink name={key} />
        ))}
      />
      <Matches
        title="Tokens"
        links={tokens.map((token) => (
          <a href={linkTo(["search"], { q: token.address })}>
            <TokenSymbol {...token} /> <span class="quiet">on {chainName(token.chain)}</span>
          </a>
        ))}
      />
      {(isToken || addresses.length > 0) && <Newest filter={isToken ? { token: q } : { address: q }} />}
      {[bridges, chains, tokens, addresses, transfers].flat().length === 0 && (
        <div class="card">
          <Empty>
            Nothing matches. A hash or an address must be whole, and in a range that{" "}
            <a href={linkTo(["operations"])}>has been read</a>.
          </Empty>
        </div>
      )}
    </>
  );
}

export function SearchPage({ q }: { q: string }) {
  const found = useApi<Found>(withQuery("v1/search", { q }), { everySeconds: 5 });
  return (
    <Page title="Search" note={<span class="hash">{q}</span>}>
      <Loaded from={found}>{(value) => <Results q={q} found={value} />}</Loaded>
    </Page>
  );
}
