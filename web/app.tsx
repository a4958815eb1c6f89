import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/tables.css";
import "./styles/journey.css";
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isGenerated, useApi } from "./api.js";
import { BridgePage, ChainPage, NotFound, Overview } from "./pages/activity.js";
import { JourneyPage } from "./pages/journey.js";
import { OperationsPage } from "./pages/operations.js";
import { SearchBox, SearchPage } from "./pages/search.js";
import { Loaded } from "./parts/frames.js";
import { InstallationContext } from "./parts/names.js";
import { linkTo, type Place, place } from "./place.js";
import type { Installation } from "./shapes.js";

function pageAt({ parts: [page, name], query: { q } }: Place) {
  if (!page) return <Overview />;
  if (page === "operations") return <OperationsPage section={name} />;
  if (page === "search" && q) return <SearchPage q={q} />;
  if (page === "bridge" && name) return <BridgePage key={name} name={name} />;
  if (page === "chain" && name) return <ChainPage key={name} name={name} />;
  if (page === "tx" && name) return <JourneyPage txHash={name} />;
  return <NotFound what="page" />;
}

function Outage() {
  const { error } = useApi("health/ready", { everySeconds: 5 });
  if (!error || error.cause === 429) return null;
  return (
    <p class="outage" role="alert">
      {error.cause === 503 ? (
        <>
          The API cannot reach PostgreSQL. Start it, or correct <code>DB_URL</code>.
        </>
      ) : (
        <>
          The API does not answer. Check your connection, and that <code>bridgeflow serve</code> is running.
        </>
      )}{" "}
      This page recovers by itself.
    </p>
  );
}

function App() {
  const here = place.use();
  const installation = useApi<Installation>("v1/installation", { everySeconds: 60 });
  const [page] = here.parts;

  // A link to another page leaves the keyboard and the scroll at its start, as a page load would.
  const main = useRef<HTMLElement>(null);
  const subject = page === "operations" ? page : here.parts.join("/");
  const shown = useRef(subject);
  useEffect(() => {
    if (shown.current === subject) return;
    shown.current = subject;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [subject]);

  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo([])}>
          <img src="console/icon.svg" alt="" width={26} height={26} />
          bridgeflow
        </a>
        <nav aria-label="Main">
          <a href={linkTo([])} aria-current={!page}>
            Overview
          </a>
          <a href={linkTo(["operations"])} aria-current={page === "operations"}>
            Operations
          </a>
          <a href="docs">API</a>
        </nav>
        {isGenerated.use() && <span class="badge warn">Demo: generated data</span>}
        <SearchBox />
      </header>
      <Outage />
      <main ref={main} tabIndex={-1}>
        <Loaded from={{ value: installation.value }}>
          {(value) => <InstallationContext.Provider value={value}>{pageAt(here)}</InstallationContext.Provider>}
        </Loaded>
      </main>
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement("div")));
