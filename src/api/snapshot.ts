import type { Bridge } from "../kit/bridge.js";
import { HOUR, hourOf, now } from "../model/time.js";
import type { Registry } from "../registry/registry.js";
import type { Sql } from "../store/database.js";
import { dataVersion, streamVersions, type StreamVersion } from "../store/reads/versions.js";

/** How long a look at the data's version is trusted, and so about how far an answer can trail the database. */
const TRUSTED_MS = 250;

export interface Stream extends Omit<StreamVersion, "bridge"> {
  bridge: Bridge;
}

export const idsOf = (streams: readonly Stream[]): number[] => streams.map(({ id }) => id);

/** The streams at one version of the data, in one hour of the clock. */
export interface Snapshot {
  stamp: string;
  /** The start of the running hour. */
  hour: number;
  /** Those of registered bridges. Rows of a bridge whose adapter was removed are in no answer. */
  streams: readonly Stream[];
}

/** Looks at the data's version when asked, at most a few times a second. An idle API makes no query. */
export class Snapshots {
  #latest: Snapshot | undefined;
  #trustedUntil = 0;
  #looking: Promise<Snapshot> | undefined;

  constructor(
    private readonly sql: Sql,
    private readonly registry: Registry,
  ) {}

  /** The current stamp, if it is known without a query. */
  get stamp(): string | undefined {
    const time = Date.now();
    const isTrusted = time < this.#trustedUntil && time >= this.#trustedUntil - TRUSTED_MS;
    return isTrusted ? this.#latest?.stamp : undefined;
  }

  async current(): Promise<Snapshot> {
    if (this.#latest && this.stamp) return this.#latest;
    return (this.#looking ??= this.#look().finally(() => (this.#looking = undefined)));
  }

  async #look(): Promise<Snapshot> {
    const hour = hourOf(now());
    const trustedUntil = Math.min(Date.now() + TRUSTED_MS, (hour + HOUR) * 1000);
    const stamp = `${await dataVersion(this.sql)}@${hour}`;
    if (this.#latest?.stamp !== stamp) this.#latest = { stamp, hour, streams: await this.#streams() };
    this.#trustedUntil = trustedUntil;
    return this.#latest;
  }

  async #streams(): Promise<Stream[]> {
    const byName = new Map(this.registry.bridges.map((bridge) => [bridge.name, bridge]));
    return (await streamVersions(this.sql)).flatMap((stream) => {
      const bridge = byName.get(stream.bridge);
      return bridge ? [{ ...stream, bridge }] : [];
    });
  }
}
