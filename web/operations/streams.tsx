import { groupBy } from "../../src/model/collections.js";
import { followId } from "../../src/model/names.js";
import { type Range, sizeOf } from "../../src/model/ranges.js";
import { spellStream } from "../../src/model/stream.js";
import { counted } from "../../src/model/text.js";
import { isoOf } from "../../src/model/time.js";
import { adminToken, change, useApi, withQuery } from "../api.js";
import { count, duration, utc } from "../format.js";
import { Badge, Card, inWords, Loaded, Tabs } from "../parts/frames.js";
import { Ago, StreamCell, TemporalLink, useInstallation } from "../parts/names.js";
import { type Column, Table } from "../parts/table.js";
import { linkTo, linkWith, place, replace } from "../place.js";
import type { List, Span, Stream, StreamKey } from "../shapes.js";
import { Shared } from "../shared.js";
import { Action, BY } from "./actions.js";

const STATES = ["failing", "stalled", "paused", "catching-up", "following", "idle", "stopped"] as const;

const isInTrouble = ({ state }: Stream) => state === "failing" || state === "stalled";

/** Trouble first and the unused last. A pause moves no row, so its button stays under the pointer. */
const rankOf = (stream: Stream) =>
  isInTrouble(stream) ? 0 : stream.state === "idle" ? (stream.coverage[0] ? 2 : 3) : 1;

const secondOf = (time: string) => Date.parse(time) / 1000;

const rangeOf = (span: Span): Range =>
  span.fromBlock === null
    ? { from: secondOf(span.times.from), to: secondOf(span.times.to) - 1 }
    : { from: span.fromBlock, to: span.toBlock };

/** From the start of what was read to the head. */
function Coverage({ stream: { coverage, gaps, head } }: { stream: Stream }) {
  const read = coverage.map(rangeOf);
  const [first, last] = [read[0]?.from, read.at(-1)?.to];
  if (first === undefined || last === undefined) return <span class="quiet">Nothing read</span>;
  const spell = coverage[0]?.fromBlock === null ? (time: number) => utc(isoOf(time)).slice(0, 16) : count;
  const share = (size: number) => `${(100 * size) / (Math.max(last, head ?? 0) - first + 1)}%`;
  const draw = (kind: string, ranges: Range[]) =>
    ranges.map((range) => (
      <div class={kind} style={{ left: share(range.from - first), width: share(sizeOf(range)) }} />
    ));
  return (
    <>
      <div class="coverage">
        {draw("read", read)}
        {draw("gap", gaps.map(rangeOf))}
      </div>
      <small>
        {spell(first)} – {spell(last)}
        {gaps.length > 0 && <span class="out"> · {counted(gaps.length, "gap")}</span>}
      </small>
    </>
  );
}

/** For the next order. It is not asked for, so that pausing a stream takes one click. */
const reason = new Shared("");

function Reason() {
  const text = reason.use();
  if (!adminToken.use()) return null;
  return (
    <input
      aria-label="Reason"
      placeholder="Reason, for the log"
      maxLength={500}
      value={text}
      onInput={({ currentTarget }) => reason.set(currentTarget.value)}
    />
  );
}

function Controls({ stream: { bridge, chain, state } }: { stream: Stream }) {
  const key = { bridge, chain };
  const isPaused = state === "paused";
  const isFollowed = state !== "idle" && state !== "stopped";
  async function order(verb: string) {
    await change("POST", `v1/streams/${verb}`, { ...key, ...BY, reason: reason.value });
    reason.set("");
  }
  const question = `Stop ${spellStream(key)} for good? Only the command line starts it again.`;
  return (
    <div class="actions">
      <Action subject={spellStream(key)} act={() => order(isPaused ? "resume" : "pause")}>
        {isPaused ? "Resume" : "Pause"}
      </Action>
      {isFollowed && (
        <Action subject={spellStream(key)} question={question} act={() => order("stop")}>
          Stop
        </Action>
      )}
      {adminToken.use() && (
        <>
          <a class="button" href={linkTo(["operations", "backfills"], key)}>
            Backfill
          </a>
          <a class="button" href={linkTo(["operations", "repairs"], key)}>
            Repair
          </a>
        </>
      )}
      {isFollowed && <TemporalLink id={followId(key)} />}
    </div>
  );
}

const COLUMNS: Column<Stream>[] = [
  {
    title: "Stream",
    cell: ({ bridge, chain }) => <StreamCell bridge={bridge} chain={chain} />,
  },
  {
    title: "State",
    cell: ({ state, withheld }) => (
      <>
        <Badge state={state} />
        {withheld.length > 0 && <small class="out">{counted(withheld.length, "range")} withheld</small>}
      </>
    ),
  },
  {
    title: "Lag",
    class: "figure",
    cell: ({ lagSeconds, lagBlocks }) => (
      <>
        {lagSeconds !== null && duration(lagSeconds)}
        {lagBlocks !== null && <small>{counted(lagBlocks, "block")}</small>}
      </>
    ),
  },
  { title: "Coverage", class: "span", cell: (stream) => <Coverage stream={stream} /> },
  { title: "Transfers", class: "figure minor", cell: ({ transfers }) => transfers > 0 && count(transfers) },
  {
    title: "Last error",
    class: "fill span prose",
    cell: (stream) =>
      stream.lastError && (
        <>
          <span class={isInTrouble(stream) ? "out" : "quiet"}>{stream.lastError.message}</span>
          <small>
            <Ago time={stream.lastError.time} />
            {stream.lastError.block !== null && `, at block ${count(stream.lastError.block)}`}
          </small>
        </>
      ),
  },
  { title: "Actions", class: "untitled span", cell: (stream) => <Controls stream={stream} /> },
];

export function Streams({ scope = {}, first = 50 }: { scope?: Partial<StreamKey>; first?: number }) {
  const { bridgeName, chainName } = useInstallation();
  const { q = "", state } = place.use().query;
  const streams = useApi<List<Stream>>(withQuery("v1/streams", { ...scope, limit: 2000 }), {
    everySeconds: 4,
    whole: true,
  });

  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = ({ bridge, chain }: Stream) =>
    [bridge, chain, bridgeName(bridge), chainName(chain)].join(" ").toLowerCase();
  const matching = (streams.value?.data ?? []).filter((stream) => words.every((word) => textOf(stream).includes(word)));
  const byState = groupBy<Stream, string>(matching, (stream) => stream.state);
  const inState = (name: string | undefined) => (name ? (byState.get(name) ?? []) : matching);
  const tabs = [undefined, ...STATES.filter((name) => byState.has(name) || name === state)].map((name) => ({
    text: (
      <>
        {inWords(name ?? "all")} <span class="quiet">{count(inState(name).length)}</span>
      </>
    ),
    href: linkWith({ state: name }),
    isCurrent: name === state,
  }));

  const filters = (
    <div class="actions">
      {streams.value && <Tabs label="State" tabs={tabs} />}
      <Reason />
      <input
        type="search"
        aria-label="Filter the streams"
        placeholder="Filter by bridge or chain"
        value={q}
        onInput={({ currentTarget }) => replace(linkWith({ q: currentTarget.value }))}
      />
    </div>
  );
  return (
    <Card
      title="Streams"
      note={
        <>
          One for each bridge on each chain. <code>bridgeflow follow</code> starts an idle or a stopped one.
        </>
      }
      aside={filters}
    >
      <Loaded from={streams}>
        {() => (
          <Table
            class="stacking"
            rows={inState(state).toSorted((a, b) => rankOf(a) - rankOf(b))}
            columns={COLUMNS}
            keyOf={spellStream}
            first={first}
            empty="No stream matches."
          />
        )}
      </Loaded>
    </Card>
  );
}
