import { type Checkpoint, fingerprintOf } from "../model/checkpoints.js";
import { type Evidence, fingerprintsIn } from "../model/compare.js";
import { Fault } from "../model/fault.js";
import { contains, type Range, within } from "../model/ranges.js";
import { type Reading, spellStream, type StreamKey, type Tip } from "../model/stream.js";
import { counted } from "../model/text.js";
import { log, warnOnce } from "../runtime/log.js";
import { redact } from "../runtime/secrets.js";
import type { Errand, Reader, Source } from "../sources/source.js";
import type { Database } from "../store/database.js";
import { openIncidents } from "../store/incidents.js";
import { storedPositions } from "../store/rows.js";
import { loadStream, type Stream } from "../store/streams.js";
import { append, revise, rewind, type Written } from "../store/write.js";
import { priceTransfers } from "./pricing.js";
import type { Services } from "./services.js";

export interface Manner {
  /** At the head, where being fresh counts for more than being priced. */
  urgent?: boolean;
  isRepair?: boolean;
  signal?: AbortSignal;
}

/** A reading, and what its write is checked against. */
export interface Fetched {
  reading: Reading;
  finalized: number;
  /** Present where the range may hold rows already. */
  evidence: Evidence | undefined;
}

const PRICE_WAIT_MS = { urgent: 1000, patient: 8000 };

/** Reads ranges of one stream and commits them. It keeps the stream as it last saw it. */
export class Ingest {
  readonly errand: Errand;
  readonly sql: Database;

  private constructor(
    private readonly services: Services,
    public stream: Stream,
    readonly source: Source,
    readonly reader: Reader,
    private readonly manner: Manner,
  ) {
    this.errand = { urgent: manner.urgent, signal: manner.signal, bridge: stream.bridge };
    this.sql = manner.urgent ? services.sql : services.bulkSql;
  }

  static async open(services: Services, key: StreamKey, manner: Manner = {}): Promise<Ingest> {
    const stream = await loadStream(services.sql, key);
    const reader = await services.readers.of(services.registry.bridge(key.bridge), key.chain);
    // A chunk may read past a tip that is held back, and must not take that tip's finality for the chain's.
    const source = (manner.urgent && reader.source) || services.sources.of(key.chain);
    return new Ingest(services, stream, source, reader, manner);
  }

  async reload(): Promise<void> {
    this.stream = await loadStream(this.services.sql, this.stream);
  }

  /** The newest checkpoint that a node at `tip` can have. */
  anchor({ head }: Tip): Checkpoint | undefined {
    return this.stream.checkpoints.find(({ position }) => position <= head.position);
  }

  /**
   * Reads as much of the start of `range` as the source gives at once. `anchor` is checked after
   * the reading, so that it is known to extend the chain that the stream has read so far.
   */
  async fetch(range: Range, tip: Tip, anchor = this.anchor(tip)): Promise<Fetched> {
    const reading = await this.reader.read(range, this.errand);
    const isRevision = within(reading.range, this.stream.seen).length > 0;
    const [evidence] = await Promise.all([
      isRevision ? this.evidenceFor(reading) : undefined,
      this.checkFork(tip, anchor),
    ]);
    return { reading, finalized: tip.finalized, evidence };
  }

  async commit({ reading, finalized, evidence }: Fetched): Promise<Written> {
    const { stream, manner } = this;
    const priced = await priceTransfers(
      this.services,
      stream.chain,
      reading.transfers,
      PRICE_WAIT_MS[manner.urgent ? "urgent" : "patient"],
    );
    for (const event of reading.quarantined) event.error = redact(event.error);
    manner.signal?.throwIfAborted();
    const write = { stream, reading, finalized, isRepair: manner.isRepair ?? false, ...priced };
    const written = await (evidence ? revise(this.sql, write, evidence) : append(this.sql, write));
    this.stream = written.stream;
    const [event] = reading.quarantined;
    if (event) {
      const { bridge, chain } = stream;
      warnOnce(
        spellStream(stream),
        { bridge, chain, block: event.position, error: event.error },
        "events were quarantined",
      );
    }
    return written;
  }

  /** Looks up the blocks that hold rows and in which the reading found nothing: they may have been replaced. */
  async evidenceFor(reading: Reading): Promise<Evidence> {
    const fingerprints = fingerprintsIn(reading);
    const stored = await storedPositions(this.sql, this.stream.id, reading.range);
    const lookUp = async (position: number) => fingerprints.set(position, await this.#fingerprintAt(position));
    await Promise.all(stored.filter((position) => !fingerprints.has(position)).map(lookUp));
    return { findings: reading, fingerprints, origins: this.reader.origins };
  }

  /** If the chain no longer has `anchor`, rewinds the stream to below the fork and throws an `outdated` fault. */
  async checkFork(tip: Tip, anchor = this.anchor(tip)): Promise<void> {
    if (!anchor || this.reader.neverForks) return;
    const isHead = anchor.position === tip.head.position && anchor.fingerprint === fingerprintOf(tip.head.hash);
    if (isHead || (await this.#stands(anchor))) return;

    await this.reload();
    const { head } = await this.source.poll();
    const checkpoints = this.stream.checkpoints.filter(({ position }) => position <= head.position);
    let fallen = 0;
    for (const checkpoint of checkpoints) {
      if (await this.#stands(checkpoint)) break;
      fallen++;
    }
    const oldestFallen = checkpoints[fallen - 1];
    if (oldestFallen) await this.#rewind(checkpoints[fallen]?.position ?? -1, oldestFallen.position, head.position);
    throw new Fault("outdated", `block ${anchor.position} was replaced`);
  }

  async #rewind(position: number, replaced: number, head: number): Promise<void> {
    const { bridge, chain, settled } = this.stream;
    this.stream = await rewind(this.sql, this.stream, position, head);
    if (!settled.some((range) => contains(range, replaced))) {
      log.debug({ bridge, chain, block: replaced }, "rewound after a reorg");
      return;
    }
    const message = `block ${replaced} was replaced after it was final, ${counted(head - replaced, "block")} below the head`;
    warnOnce(chain, { bridge, chain, block: replaced }, "rewound after a reorg past finality");
    await openIncidents(this.sql, [{ kind: "deep-reorg", subject: spellStream(this.stream), message }]);
  }

  async #stands({ position, fingerprint }: Checkpoint): Promise<boolean> {
    return (await this.#fingerprintAt(position)) === fingerprint;
  }

  /** A height that has no block differs from every block. */
  async #fingerprintAt(position: number): Promise<bigint> {
    const mark = await this.source.mark(position, this.errand);
    return mark ? fingerprintOf(mark.hash) : 0n;
  }
}

export const isOutdated = (error: unknown): boolean => error instanceof Fault && error.kind === "outdated";
