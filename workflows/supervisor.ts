import {
  ActivityFailure,
  allHandlersFinished,
  ApplicationFailure,
  CancellationScope,
  condition,
  isCancellation,
  rootCause,
  setCurrentDetails,
  setHandler,
  upsertSearchAttributes,
  workflowInfo,
} from "@temporalio/workflow";
import type { FaultKind } from "../src/model/fault.js";
import type { RunStatus } from "../src/model/orders.js";
import { labelOf, type Party, spellParty } from "../src/model/party.js";
import { activities } from "./activities.js";
import { pauseSignal, refreshSignal, resumeSignal, statusQuery } from "./messages.js";

/** Seconds before the next try. For any other fault the wait grows from 1 to 8. */
const WAITS: Partial<Record<FaultKind, number>> = {
  misconfigured: 15,
  "quota-spent": 60,
  "history-gone": 15,
  "key-missing": 60,
};

const MOST_FATAL_FAULTS = 3;

function faultOf(error: ActivityFailure): FaultKind {
  return error.cause instanceof ApplicationFailure ? (error.cause.type as FaultKind) : "unavailable";
}

/** What an operator typed into the Temporal UI as the signal's input. */
function actorOf(input: unknown): { by: string; reason?: string } {
  const { by, reason } = (typeof input === "object" ? (input ?? {}) : { reason: input }) as Record<string, unknown>;
  return {
    by: typeof by === "string" ? by : "Temporal signal",
    reason: typeof reason === "string" ? reason : undefined,
  };
}

interface Duties {
  party: Party;
  /** Those of the party that still have work. It waits while all of them are paused. */
  unfinished?: () => Party;
  status: RunStatus;
  /** Lines for the Temporal UI, by their labels. */
  details: () => Record<string, string | number | undefined>;
  /** Faults that end the workflow: at once if nothing has worked yet, else when they persist. */
  fatal?: readonly FaultKind[];
  ignoresPause?: boolean;
}

/** What every workflow of a party does alike: it pauses, outlasts faults, and shows an operator where it stands. */
export class Supervisor {
  #hasNews = false;
  #round: CancellationScope | undefined;
  #commands: Promise<unknown> = Promise.resolve();
  #state: string | undefined;
  #failures = 0;
  #hasProgressed = false;

  constructor(private readonly duties: Duties) {
    const { party, status } = duties;
    // One at a time, so that they reach PostgreSQL in the order in which they were sent.
    const command = async (isPaused: boolean, input: unknown) => {
      const summary = isPaused ? "pause" : "resume";
      await (this.#commands = this.#commands.then(() =>
        activities({ summary, retry: { maximumInterval: "2s" } }).setPaused(party, isPaused, actorOf(input)),
      ));
      this.#checkPause();
    };
    setHandler(pauseSignal, (input) => command(true, input), {
      description: `Pause ${spellParty(party)}. Input: a reason.`,
    });
    setHandler(resumeSignal, (input) => command(false, input), { description: `Resume ${spellParty(party)}.` });
    setHandler(refreshSignal, () => this.#checkPause(), { description: "Read the pause from PostgreSQL again." });
    setHandler(statusQuery, () => status, { description: "Where the run stands, and its last error." });
  }

  /** Ends the round, so that the next begins from what PostgreSQL says. */
  interrupt(): void {
    this.#hasNews = true;
    this.#round?.cancel();
  }

  #checkPause(): void {
    // A round that is reading meets the pause at its next write, and loses nothing by running on till then.
    if (!this.duties.ignoresPause) this.#hasNews = true;
  }

  show(changes: Partial<RunStatus> = {}): void {
    const { party, status, details } = this.duties;
    Object.assign(status, changes);
    const state = status.isPaused ? "paused" : status.error ? "failing" : status.phase;
    if (state !== this.#state) {
      const values = { Bridge: labelOf(party), Chain: party.chain, State: (this.#state = state) };
      upsertSearchAttributes(
        Object.entries(values).map(([name, value]) => ({ key: { name, type: "KEYWORD" as const }, value })),
      );
    }
    const error = status.lastError && `\`${status.lastError.replaceAll("`", "'")}\``;
    const lines = Object.entries<string | number | undefined>({
      State: state,
      ...details(),
      "Last error": error ?? "none",
      "As of": new Date().toISOString(),
    });
    setCurrentDetails(
      lines.flatMap(([label, value]) => (value === undefined ? [] : `- **${label}:** ${value}`)).join("\n"),
    );
  }

  /** Notes that work has succeeded. */
  progressed(): void {
    this.#failures = 0;
    this.#hasProgressed = true;
    this.show({ error: undefined });
  }

  /** Repeats `round` until it returns true. Returns false instead when it is time to continue as new. */
  async run(round: () => Promise<boolean>): Promise<boolean> {
    let isDone = false;
    this.show();
    while (!isDone && !workflowInfo().continueAsNewSuggested) isDone = await this.#try(round);
    await condition(allHandlersFinished);
    return isDone;
  }

  async #try(round: () => Promise<boolean>): Promise<boolean> {
    const { party, unfinished = () => party, status, fatal = [] } = this.duties;
    const hadNews = this.#hasNews;
    this.#hasNews = false;
    this.#round = new CancellationScope();
    try {
      return await this.#round.run(async () => {
        if (status.isPaused || hadNews) {
          this.show({ isPaused: !this.duties.ignoresPause && (await activities().isPaused(unfinished())) });
        }
        if (!status.isPaused) return round();
        // A resume that was sent to another of the stream's workflows is noticed within this time.
        await this.#wait(60);
        return false;
      });
    } catch (error) {
      if (isCancellation(error) && !CancellationScope.current().consideredCancelled) return false;
      if (!(error instanceof ActivityFailure) || isCancellation(error)) throw error;
      const [kind, message] = [faultOf(error), rootCause(error)];
      if (kind === "budget-spent") throw ApplicationFailure.nonRetryable(message, kind);
      if (kind === "paused") this.show({ isPaused: true });
      else {
        this.show({ error: message, lastError: `${kind}: ${message ?? ""}` });
        const isHopeless = fatal.includes(kind) && (!this.#hasProgressed || this.#failures >= MOST_FATAL_FAULTS);
        if (isHopeless) throw ApplicationFailure.nonRetryable(message, kind);
        const backoff = Math.min(8, 2 ** this.#failures++);
        await this.#wait(WAITS[kind] ?? backoff);
      }
      return false;
    }
  }

  async #wait(seconds: number): Promise<void> {
    await condition(() => this.#hasNews, seconds * 1000);
  }
}
