import type { Api, Query } from "../../kit/api.js";
import { Fault, messageOf } from "../../model/fault.js";
import { oneLine } from "../../model/text.js";
import { MINUTE } from "../../model/time.js";
import { guard } from "../../runtime/secrets.js";
import { apiSettings, type Settings } from "../../runtime/settings.js";
import { Pool } from "../rpc/pool.js";
import { Refusal } from "../rpc/refusals.js";
import type { Meter } from "../meter.js";
import type { Errand } from "../source.js";

export interface Page {
  records: { id: string; time: number; record: unknown }[];
  next: string | undefined;
}

/** The API refused the request itself, and will again. */
export class BadRequest extends Fault {}

/** A wrong setting is a fault of the API's streams, and of no others. */
function settingsOf(name: string, settings: Settings) {
  try {
    return apiSettings(settings, name);
  } catch (error) {
    throw new Fault("misconfigured", messageOf(error));
  }
}

/** What the operator must set before the API can be read. */
export function lackOf({ name, url, key }: Api, settings: Settings): string | undefined {
  const given = settingsOf(name, settings);
  if (key && !key.isOptional && !given.key) return `its API needs a key. Set ${name}_API_KEY for the worker`;
  if (!url && !given.url) return `its API has no public URL. Set ${name}_API to one that it has granted you`;
  return undefined;
}

/** Fetches one API's pages within its rate, and checks their shape. */
export class Client {
  readonly #pool: Pool;

  constructor(
    private readonly api: Api,
    settings: Settings,
    meter: Meter,
  ) {
    const { url = api.url, key, rate = api.requestsAMinute } = settingsOf(api.name, settings);
    if (key) guard(key);
    this.#pool = new Pool({ key: `${api.name.toLowerCase()}-api` }, url ? [url] : [], meter, () => Promise.resolve(), {
      texts: [],
      codes: { 400: "range", 410: "pruned" },
      headers: key && api.key ? { [api.key.header]: key } : {},
      setting: `${api.name}_API${api.key ? ` and ${api.name}_API_KEY` : ""}`,
      mostRate: rate / MINUTE,
    });
  }

  async page(query: Query, errand: Errand): Promise<Page> {
    const body = await this.#pool.run(errand, async (line) => {
      const [outcome] = await line.send([{ method: this.api.path, path: this.api.path, query }]);
      if (outcome instanceof Refusal && outcome.reason !== "range" && outcome.reason !== "pruned") throw outcome;
      return outcome;
    });
    if (body instanceof Refusal) {
      const kind = body.reason === "pruned" ? "history-gone" : "unavailable";
      throw new BadRequest(kind, `${this.api.name}_API refused the request: ${body.message}`);
    }
    const { data, error } = this.api.page.safeParse(body);
    if (!data) {
      const [issue] = error.issues;
      throw this.fault(`sent a reply of the wrong shape: ${issue?.path.join(".") || "the body"}: ${issue?.message}`);
    }
    const records = data.records.map((record) => ({ ...this.api.identify(record), record }));
    return { records, next: data.next || undefined };
  }

  fault(what: string): Fault {
    return new Fault("unavailable", oneLine(`${this.api.name}_API ${what}`));
  }
}
