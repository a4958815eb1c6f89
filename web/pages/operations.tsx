import { Unlock } from "../operations/actions.js";
import { Backfills } from "../operations/backfills.js";
import { Quarantine, Reorged, Unpriced } from "../operations/left-out.js";
import { Log } from "../operations/log.js";
import { Overrides } from "../operations/overrides.js";
import { Repairs } from "../operations/repairs.js";
import { Streams } from "../operations/streams.js";
import { Webhooks } from "../operations/webhooks.js";
import { inWords, Page, Tabs } from "../parts/frames.js";
import { TemporalLink } from "../parts/names.js";
import { linkTo } from "../place.js";
import { NotFound } from "./activity.js";

const SECTIONS = new Map([
  ["streams", <Streams />],
  ["backfills", <Backfills />],
  ["repairs", <Repairs />],
  ["tokens", <Overrides />],
  ["log", <Log />],
  ["quarantine", <Quarantine />],
  ["unpriced", <Unpriced />],
  ["reorged", <Reorged />],
  ["webhooks", <Webhooks />],
]);

export function OperationsPage({ section = "streams" }: { section?: string }) {
  if (!SECTIONS.has(section)) return <NotFound what="page" />;
  const tabs = [...SECTIONS.keys()].map((name) => ({
    text: inWords(name),
    href: linkTo(["operations", name]),
    isCurrent: name === section,
  }));
  return (
    <Page
      title="Operations"
      note={
        <>
          What is being read, and how that is going. <TemporalLink>Open the Temporal UI</TemporalLink>
        </>
      }
      aside={<Unlock />}
    >
      <Tabs label="Operations" tabs={tabs} />
      {SECTIONS.get(section)}
    </Page>
  );
}
