import { MultiBar, Presets } from "cli-progress";
import { spellDuration } from "../model/time.js";
import { grouped } from "./output.js";

export interface Standing {
  done: number;
  total: number;
  isInBlocks: boolean;
  transfers: number;
  /** What is going on besides reading, such as a pause or an error. */
  note: string | undefined;
}

const PLAIN_EVERY_MS = 5000;

/** A bar on a terminal, and plain lines anywhere else. */
export class Progress {
  readonly #bars = process.stdout.isTTY
    ? new MultiBar(
        { stream: process.stdout, format: "{bar} {text}", barsize: 24, clearOnComplete: true, gracefulExit: false },
        Presets.shades_classic,
      )
    : undefined;
  readonly #bar = this.#bars?.create(1, 0, { text: "starting" });
  #start: { done: number; transfers: number; at: number } | undefined;
  #printedAt = Date.now();
  #note: string | undefined;

  show({ done, total, isInBlocks, transfers, note }: Standing): void {
    if (total > 0) this.#start ??= { done, transfers, at: Date.now() };
    const seconds = (Date.now() - (this.#start?.at ?? 0)) / 1000;
    const rate = this.#start && seconds > 0 ? (done - this.#start.done) / seconds : 0;
    const parts = [`${total > 0 ? Math.floor((100 * done) / total) : 0}%`, `${grouped(transfers)} transfers`];
    if (rate > 0 && isInBlocks) parts.push(`${grouped(rate)} blocks/s`);
    if (rate > 0) parts.push(`${spellDuration((total - done) / rate)} left`);
    const text = parts.join(", ");

    if (note && note !== this.#note) this.say(note);
    this.#note = note;
    if (this.#bar) this.#bar.update(total > 0 ? done / total : 0, { text });
    else if (Date.now() - this.#printedAt >= PLAIN_EVERY_MS) {
      this.#printedAt = Date.now();
      console.log(text);
    }
  }

  readonly say = (line: string): void => {
    if (!this.#bars) return console.log(line);
    this.#bars.log(`${line}\n`);
    this.#bars.update();
  };

  stop(): void {
    this.#bars?.stop();
  }
}
